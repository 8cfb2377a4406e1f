#include "sass/read/syntax.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

// Whether the name is the prefix and then a number below `count`.
static bool is_numbered(Cursor name, const char *prefix, int count, int *number) {
    uint64_t value = 0;
    if (!cursor_take(&name, prefix) || !cursor_decimal(&name, &value) || !cursor_empty(name) ||
        value >= (uint64_t)count)
        return false;
    *number = (int)value;
    return true;
}

static void classify_name(Term *term) {
    static const struct {
        const char *name;
        TermKind kind;
        int first, count; // a count of 0 means that no number follows
    } forms[] = {
        {"R", TERM_REGISTER, 0, ZERO_REGISTER},
        {"RZ", TERM_REGISTER, ZERO_REGISTER, 0},
        {"UR", TERM_REGISTER, FIRST_UNIFORM, REGISTER_COUNT - FIRST_UNIFORM},
        {"URZ", TERM_REGISTER, ZERO_REGISTER, 0},
        {"P", TERM_PREDICATE, 0, TRUE_PREDICATE},
        {"PT", TERM_PREDICATE, TRUE_PREDICATE, 0},
        {"UP", TERM_PREDICATE, FIRST_UNIFORM_PREDICATE, TRUE_PREDICATE},
        {"UPT", TERM_PREDICATE, TRUE_PREDICATE, 0},
        {"PR", TERM_PREDICATE_SET, 0, 0},
        {"UPR", TERM_PREDICATE_SET, FIRST_UNIFORM_PREDICATE, 0},
        {"B", TERM_CONVERGENCE, 0, MAX_BARRIERS},
        {"SB", TERM_SCOREBOARD, 0, SCOREBOARDS},
        {"LBB", TERM_LABEL, 0, MAX_KERNEL_INSTRUCTIONS},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        int number = 0;
        if (forms[i].count ? is_numbered(term->name, forms[i].name, forms[i].count, &number)
                           : cursor_is(term->name, forms[i].name)) {
            term->kind = forms[i].kind;
            term->number = forms[i].first + number;
            return;
        }
    }
}

// suffixes = { "." name }
static void parse_suffixes(Cursor *text, Term *term) {
    while (cursor_take(text, ".")) {
        Cursor suffix = cursor_name(text);
        if (cursor_is(suffix, "reuse"))
            term->reused = true;
        else if (term->suffix_count < MAX_SUFFIXES)
            term->suffixes[term->suffix_count++] = suffix;
        else // joined to the last, which nothing will then recognise
            term->suffixes[MAX_SUFFIXES - 1].end = suffix.end;
    }
}

// brackets = part { "+" part } "]";  part = register suffixes | [ "-" ] hex
static bool parse_brackets(Cursor *text, Term *term) {
    term->number = term->uniform = ZERO_REGISTER;
    do {
        bool negative = cursor_take(text, "-");
        if (cursor_take(text, "0x")) {
            if (!cursor_hex(text, &term->integer)) return false;
            if (negative) term->integer = -term->integer;
            continue;
        }
        Term part = {.name = cursor_name(text)};
        classify_name(&part);
        parse_suffixes(text, term);
        if (part.kind != TERM_REGISTER) return false;
        if (part.number >= FIRST_UNIFORM) term->uniform = part.number;
        if (part.number < ZERO_REGISTER) term->number = part.number;
    } while (cursor_take(text, "+"));
    return cursor_take(text, "]");
}

// set = number { "," number } "}"
static bool parse_scoreboard_set(Cursor *text, Term *term) {
    term->kind = TERM_SCOREBOARD_SET;
    do {
        uint64_t number = 0;
        if (!cursor_decimal(text, &number) || number >= SCOREBOARDS) return false;
        term->integer |= 1U << number;
    } while (cursor_take(text, ","));
    return cursor_take(text, "}");
}

static bool parse_number(Cursor *text, Term *term) {
    term->kind = TERM_REAL;
    if (cursor_take(text, "0x")) {
        term->kind = TERM_INTEGER;
        if (!cursor_hex(text, &term->integer)) return false;
    } else if (cursor_take(text,
                           "0F")) { // CuAssembler's bits of a float, which count as a NaN's do
        term->real = NAN;
        return cursor_hex(text, &term->integer);
    } else if (cursor_take(text, "INF")) {
        term->real = INFINITY;
    } else if (cursor_take(text, "QNAN") || cursor_take(text, "SNAN")) {
        term->real = NAN;
    } else if (!cursor_empty(*text) && isdigit((unsigned char)*text->at)) {
        char *end = NULL; // whatever ends the instruction stops strtod
        term->real = strtod(text->at, &end);
        text->at = end;
    } else {
        return false;
    }
    if (term->negated) term->integer = -term->integer, term->real = -term->real;
    term->negated = false;
    return true;
}

// label = "`(" name ")", where a demangled name has brackets of its own
static bool parse_label(Cursor *text, Term *term) {
    term->kind = TERM_LABEL;
    term->name = (Cursor){text->at, text->at};
    for (int depth = 1; !cursor_empty(*text); term->name.end = text->at) {
        depth += (*text->at == '(') - (*text->at == ')');
        text->at++;
        if (depth == 0) return true;
    }
    return false;
}

// primary = "c[" hex "][" brackets | [ "desc[" name "]" ] "[" brackets | "gdesc[" brackets |
// "{" set | label | number |
//           name
static bool parse_primary(Cursor *text, Term *term) {
    if (cursor_take(text, "c[")) {
        uint64_t bank = 0;
        if (!cursor_hex(text, &bank) || bank > UINT8_MAX) return false;
        term->kind = TERM_CONSTANT;
        term->bank = (int)bank;
        return cursor_take(text, "] [") && parse_brackets(text, term);
    }
    if (cursor_take(text, "desc[")) {
        if (!cursor_find(text, "]")) return false;
        if (!cursor_starts(*text, "[")) return true; // only a policy for the caches
    }
    if (cursor_take(text, "[") || cursor_take(text, "gdesc[")) {
        term->kind = TERM_ADDRESS;
        return parse_brackets(text, term);
    }
    if (cursor_take(text, "{")) return parse_scoreboard_set(text, term);
    if (cursor_take(text, "`(")) return parse_label(text, term);
    bool dimensions = cursor_length(*text) > 1 && text->at[1] == 'D'; // as in 2D
    if (!dimensions && parse_number(text, term)) return true;
    term->kind = TERM_OTHER;
    term->name = cursor_name(text);
    classify_name(term);
    return !cursor_empty(term->name);
}

// term = [ "-" | "+" ] [ "~" | "!" ] ( primary | "|" primary suffixes "|" ) suffixes
static bool parse_term(Cursor *text, Term *term) {
    *term = (Term){0};
    term->negated = !cursor_take(text, "+") && cursor_take(text, "-");
    term->inverted = cursor_take(text, "~") || cursor_take(text, "!");
    term->absolute = cursor_take(text, "|");
    if (!parse_primary(text, term)) return false;
    parse_suffixes(text, term);
    if (term->absolute && !cursor_take(text, "|")) return false;
    parse_suffixes(text, term);
    return true;
}

// statement = [ "@" term ] name { "." name } { term [ "," ] }
static bool parse_statement(Cursor text, Statement *statement) {
    Term *guard = &statement->guard;
    *guard = (Term){.kind = TERM_PREDICATE, .number = TRUE_PREDICATE};
    bool guarded = cursor_take(&text, "@");
    bool valid = !guarded || (parse_term(&text, guard) && guard->kind == TERM_PREDICATE);
    if (!valid) *guard = (Term){.kind = TERM_PREDICATE, .number = TRUE_PREDICATE};

    Cursor mnemonic = statement->mnemonic = cursor_word(&text);
    statement->opcode = cursor_name(&mnemonic);
    statement->modifier_count = statement->term_count = 0;
    while (statement->modifier_count < MAX_MODIFIERS && cursor_take(&mnemonic, "."))
        statement->modifiers[statement->modifier_count++] = cursor_name(&mnemonic);

    for (cursor_skip_blanks(&text); !cursor_empty(text); cursor_skip_blanks(&text)) {
        if (statement->term_count == MAX_TERMS ||
            !parse_term(&text, &statement->terms[statement->term_count]))
            return false;
        statement->term_count++;
        cursor_take(&text, ",");
    }
    return valid && cursor_empty(mnemonic);
}

bool term_has(const Term *term, const char *suffix) {
    for (int i = 0; i < term->suffix_count; i++)
        if (cursor_is(term->suffixes[i], suffix)) return true;
    return false;
}

bool statement_has(const Statement *statement, const char *modifier) {
    for (int i = 0; i < statement->modifier_count; i++)
        if (cursor_is(statement->modifiers[i], modifier)) return true;
    return false;
}

void statement_parse(Cursor text, Statement *statement) {
    statement->text = text = cursor_trimmed(cursor_before(text, "(*")); // nvdisasm's annotation
    statement->understood = parse_statement(text, statement);
    statement->payload_lost = false;
    for (int i = 0; i < statement->term_count && !statement->encoded; i++) {
        const Term *term = &statement->terms[i];
        if (term->kind != TERM_REAL || !isnan(term->real)) continue;
        statement->immediate = (uint32_t)term->integer;
        statement->payload_lost = !term->integer;
    }
}
