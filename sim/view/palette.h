// How every timeline draws a warp's state. The hues are Okabe and Ito's, which colour-blind readers
// can tell apart, and the glyphs need no colour at all.
#pragma once
#include "model/stall.h"

typedef struct Look {
    const char *label; // "issued", "long scoreboard"
    const char *glyph; // one character
    unsigned colour;   // 0xRRGGBB, on a light page
    int terminal;      // of the 256 colours, on a light or dark terminal; 0 is the text's own
} Look;

Look stall_look(Stall stall);
