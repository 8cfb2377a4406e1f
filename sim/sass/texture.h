// What a texture or surface object stands for. The stand-in library keeps a table of these in
// device memory, and an object's handle is its place there, plus 1.
#pragma once
#include <stdint.h>

enum { MAX_TEXTURES = 4096 };

// With CUDA's numbers.
typedef enum ChannelKind { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT } ChannelKind;
typedef enum Addressing { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER } Addressing;

typedef struct Texture {
    uint64_t address; // 0 if there is no such object
    uint64_t pitch;
    uint32_t sizes[3]; // in texels; layers count as the third
    float border[4];
    uint8_t channels, channel_bytes, kind;
    uint8_t addressing[3];
    uint8_t filters, normalises_values, normalises_coordinates;
} Texture;
