// Cuts a trace's text into tokens, one at a time.
#pragma once
#include "base/error.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_LINE_END,
    TOKEN_NAME,
    TOKEN_INTEGER,
    TOKEN_DECIMAL, // 1.5, 2e-3f
    TOKEN_SUFFIX,  // a dot and the word after it: .x, .128; or the dot alone in .(bits)
    TOKEN_SYMBOL,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Span span;
    uint32_t line;
    int64_t value; // TOKEN_INTEGER
    Span comment;  // the text of a comment just before it
} Token;

// A copy remembers a position.
typedef struct Lexer {
    const Source *source;
    uint32_t offset, line;
} Lexer;

Lexer lexer_start(const Source *source);
bool lexer_next(Lexer *lexer, Token *token, Error *error);

// The two arguments that "%.*s" needs to print a span, cut to a length that fits a message.
#define SPAN_TEXT(source, span)                                                                    \
    (int)((span).length < 128 ? (span).length : 128), (source)->text + (span).offset
