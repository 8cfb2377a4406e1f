#include "view/palette.h"

static const Look looks[STALL_COUNT] = {
    [STALL_SELECTED] = {"issued", "■", 0x1a1a1a, 0},
    [STALL_NOT_SELECTED] = {"eligible", "□", 0x009e73, 36},
    [STALL_WAIT] = {"wait", "·", 0xe69f00, 172},
    [STALL_LONG_SCOREBOARD] = {"long scoreboard", "─", 0x56b4e9, 39},
    [STALL_SHORT_SCOREBOARD] = {"short scoreboard", "~", 0x0072b2, 32},
    [STALL_MATH_PIPE_THROTTLE] = {"math pipe throttle", "p", 0xd55e00, 166},
    [STALL_MIO_THROTTLE] = {"MIO throttle", "m", 0x8a3d00, 130},
    [STALL_LG_THROTTLE] = {"LG throttle", "g", 0x5d3a9b, 98},
    [STALL_DISPATCH_STALL] = {"dispatch stall", "r", 0xf0e442, 142},
    [STALL_BARRIER] = {"barrier", "═", 0xcc79a7, 175},
    [STALL_MEMBAR] = {"membar", "f", 0x882255, 132},
    [STALL_BRANCH_RESOLVING] = {"branch resolving", "b", 0x999933, 100},
    [STALL_NO_INSTRUCTION] = {"no instruction", "i", 0x808080, 244},
    [STALL_DRAIN] = {"drain", "d", 0xcfcfcf, 247},
    [STALL_SLEEPING] = {"sleeping", "z", 0x44aa99, 73},
    [STALL_IMC_MISS] = {"constant miss", "c", 0x0b7a4b, 28},
    [STALL_GMMA] = {"GMMA", "w", 0xb8860b, 136},
    [STALL_TEX_THROTTLE] = {"texture throttle", "t", 0x9c7fd6, 140},
};

Look stall_look(Stall stall) {
    return looks[stall];
}
