# Writes a tiny listing into `folder` for each form of instruction in the listings that it reads.
# A store's address depends on the result, since smsim computes no value that nothing depends on.
function put(text, high_word) {
    printf "/*%x*/ %s ; /* 0x0 */\n/* %s */\n", 16 * address++, text, high_word >file
}

/code for sm_/ { architecture = $3 }

instruction != "" {
    file = folder "/form-" ++forms
    address = 0
    printf "code for %s\nFunction : k\n", architecture >file
    put("LDC.64 R2, c[0x0][0x28]", "0xfc00000000000")
    put(instruction, $2)
    if (match(instruction, / U?R[0-9]+,/))
        put("STS [" substr(instruction, RSTART + 1, RLENGTH - 2) "], RZ", "0xfc00000000000")
    else if (match(instruction, / P[0-9],/))
        put("@" substr(instruction, RSTART + 1, 2) " EXIT", "0xfc00000000000")
    put("EXIT", "0xfc00000000000")
    close(file)
    instruction = ""
}

/^[ \t]*\/\*[0-9a-f]+\*\/.*;/ {
    text = $0
    sub(/^[ \t]*\/\*[0-9a-f]+\*\/ */, "", text)
    sub(/ *;.*/, "", text)
    split(text, words, " ")
    form = words[1] ~ /^@/ ? words[2] : words[1]
    if (!seen[form]++) instruction = text
}
