#include "view/shell.h"

#include <string.h>

void shell_add_word(Text *out, const char *word) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_-+=.,:/@%";
    if (out->length > 0) text_add(out, " ");
    // zsh expands a word that starts with an equals sign.
    if (word[0] && word[0] != '=' && word[strspn(word, safe)] == '\0') {
        text_add(out, word);
        return;
    }
    text_add(out, "'");
    for (const char *at = word; *at; at++)
        text_add_bytes(out, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    text_add(out, "'");
}
