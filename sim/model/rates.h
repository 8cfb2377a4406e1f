// What a math instruction takes of its pipe, by the form and the type of its operands.
#pragma once
#include "model/hardware.h"
#include "model/workload.h"

enum { PRODUCT_COLUMNS = 8 }; // of B

// D = A x B + C over a whole warp, where A has `rows` x `depth` elements.
typedef struct Product {
    Rate rate;
    int rows, depth; // a sparse A counts its zeros
    bool sparse;
} Product;

// These set the record's rate and work; the second also its pipe, delay and sparsity.
void rate_math(const Hardware *hardware, Rate rate, Instruction *record);
void rate_product(const Hardware *hardware, Product product, Instruction *record);

// Adds a line for each type in the code that the GPU lacks.
void rates_warn(const Hardware *hardware, const Workload *workload, Text *warnings);

// Sets the work of one warp's part in a wgmma, whose result has that many columns.
void rate_warpgroup_product(const Hardware *hardware, int columns, Instruction *record);
