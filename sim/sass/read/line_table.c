#include "sass/read/line_table.h"

#include "sass/read/elf.h"
#include "sass/read/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 1024 }; // of one kernel

typedef enum TablePart { PART_HEADER, PART_FOLDERS, PART_FILES, PART_STATEMENTS } TablePart;

// The registers of DWARF's line program. A linked module has one program for each of its objects.
typedef struct Reader {
    LineTable *table;
    TablePart part;
    LIST(Cursor) folders;
    size_t files_before, rows_before;
    uint64_t address, file, line;
    uint64_t caller; // of inlined code: a row of the sequence, counted from 1
} Reader;

typedef struct Relocation {
    uint64_t offset, addend;
    Cursor symbol;
} Relocation;

typedef LIST(Relocation) Relocations;

// "ENTRY FOLDER TIME SIZE NAME"
static void read_file(Reader *reader, Cursor line) {
    uint64_t fields[4];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!cursor_decimal(&line, &fields[i])) return;
    bool in_folder = fields[1] > 0 && fields[1] <= reader->folders.count;
    *LIST_PUSH(reader->table->files) =
        (ListedFile){in_folder ? reader->folders.items[fields[1] - 1] : (Cursor){0},
                     cursor_trimmed(line), fields[3]};
}

static void add_row(Reader *reader) {
    LineTable *table = reader->table;
    CodeOrigin origin = {0};
    if (reader->caller && reader->caller <= table->rows.count - reader->rows_before)
        origin = table->rows.items[reader->rows_before + reader->caller - 1].origin;
    else if (reader->file && reader->file <= table->files.count - reader->files_before)
        origin =
            (CodeOrigin){(uint32_t)(reader->files_before + reader->file), (uint32_t)reader->line};
    *LIST_PUSH(table->rows) = (LineRow){reader->address, origin};
}

static void end_sequence(Reader *reader) {
    LineTable *table = reader->table;
    *LIST_PUSH(table->rows) = (LineRow){.address = reader->address};
    *LIST_PUSH(table->sequences) =
        (LineSequence){.first_row = reader->rows_before, .end_row = table->rows.count};
    reader->rows_before = table->rows.count;
    reader->address = reader->caller = 0;
    reader->file = reader->line = 1;
}

// Each statement is printed with the values that it leaves.
static void read_statement(Reader *reader, Cursor line) {
    Cursor rest = line;
    if ((cursor_find(&rest, "Address") || cursor_find(&rest, "PC")) && cursor_find(&rest, "to 0x"))
        cursor_hex(&rest, &reader->address);
    if (cursor_find(&rest, "Line by") && cursor_find(&rest, "to"))
        cursor_decimal(&rest, &reader->line);
    if (cursor_take(&rest, "Set File Name to entry")) cursor_decimal(&rest, &reader->file);
    if (cursor_find(&rest, "Set context to")) cursor_decimal(&rest, &reader->caller);
    if (cursor_starts(line, "Copy") || cursor_starts(line, "Special opcode")) add_row(reader);
    if (cursor_find(&line, "End of Sequence")) end_sequence(reader);
}

static void read_programs(LineTable *table, Cursor body) {
    Reader reader = {.table = table, .rows_before = table->rows.count, .file = 1, .line = 1};
    while (!cursor_empty(body)) {
        Cursor line = cursor_trimmed(cursor_line(&body));
        if (cursor_starts(line, "The Directory Table")) {
            reader.part = PART_FOLDERS;
            reader.folders.count = 0;
            reader.files_before = table->files.count;
        } else if (cursor_starts(line, "The File Name Table")) {
            reader.part = PART_FILES;
        } else if (cursor_starts(line, "Line Number Statements")) {
            reader.part = PART_STATEMENTS;
        } else if (reader.part == PART_FOLDERS && !cursor_empty(line)) {
            *LIST_PUSH(reader.folders) = line;
        } else if (reader.part == PART_FILES) {
            read_file(&reader, line);
        } else if (reader.part == PART_STATEMENTS) {
            read_statement(&reader, line);
        }
    }
    free(reader.folders.items);
}

// "OFFSET SYMBOL TYPE [ADDEND]"
static void read_relocations(Relocations *relocations, Cursor body) {
    while (!cursor_empty(body)) {
        Cursor line = cursor_line(&body);
        Relocation relocation = {0};
        if (!cursor_starts(cursor_trimmed(line), "0x") || !cursor_hex(&line, &relocation.offset))
            continue;
        relocation.symbol = cursor_word(&line);
        cursor_word(&line);
        cursor_hex(&line, &relocation.addend);
        *LIST_PUSH(*relocations) = relocation;
    }
}

static int by_offset(const void *left, const void *right) {
    const Relocation *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

LineTable line_table_read(Cursor dump) {
    LineTable table = {0};
    Relocations relocations = {0};
    for (Cursor name, body; elf_next_section(&dump, &name, &body);) {
        if (cursor_is(name, ".debug_line")) read_programs(&table, body);
        if (cursor_is(name, ".rel.debug_line") || cursor_is(name, ".rela.debug_line"))
            read_relocations(&relocations, body);
    }
    // Each sequence starts with an address that a relocation fills in, which names its function.
    if (relocations.count != table.sequences.count) table.sequences.count = 0;
    if (table.sequences.count)
        qsort(relocations.items, relocations.count, sizeof(Relocation), by_offset);
    for (size_t i = 0; i < table.sequences.count; i++) {
        table.sequences.items[i].symbol = relocations.items[i].symbol;
        table.sequences.items[i].start = relocations.items[i].addend;
    }
    free(relocations.items);
    return table;
}

void line_table_free(LineTable *table) {
    free(table->files.items);
    free(table->rows.items);
    free(table->sequences.items);
    *table = (LineTable){0};
}

// Returns its index plus 1, or 0 past the limit.
static uint32_t add_file(const ListedFile *listed, SourceFiles *files) {
    Text path = {0};
    if (!cursor_empty(listed->folder) && !cursor_starts(listed->name, "/"))
        text_printf(&path, "%.*s/", (int)cursor_length(listed->folder), listed->folder.at);
    text_printf(&path, "%.*s", (int)cursor_length(listed->name), listed->name.at);
    size_t index = 0;
    while (index < files->count && strcmp(files->items[index].path, path.data) != 0) index++;
    if (index < files->count || index == MOST_FILES)
        text_free(&path);
    else
        *LIST_PUSH(*files) = (SourceFile){.path = path.data, .compiled_bytes = listed->bytes};
    return index < MOST_FILES ? (uint32_t)index + 1 : 0;
}

static void apply_sequence(const LineTable *table, const LineSequence *sequence,
                           Instruction *instructions, uint32_t count, SourceFiles *files) {
    uint64_t next = 0;
    for (size_t i = sequence->first_row; i + 1 < sequence->end_row; i++) {
        const LineRow *row = &table->rows.items[i];
        uint64_t first = (sequence->start + row->address) / INSTRUCTION_BYTES;
        uint64_t end = (sequence->start + row[1].address) / INSTRUCTION_BYTES;
        if (first > next) next = first;
        if (!row->origin.file || next >= end || next >= count) continue;
        CodeOrigin origin = {add_file(&table->files.items[row->origin.file - 1], files),
                             row->origin.line};
        for (; next < end && next < count; next++) instructions[next].origin = origin;
    }
}

void line_table_apply(const LineTable *table, Cursor symbol, Instruction *instructions,
                      uint32_t count, SourceFiles *files) {
    for (size_t i = 0; i < table->sequences.count; i++)
        if (!cursor_compare(table->sequences.items[i].symbol, symbol))
            apply_sequence(table, &table->sequences.items[i], instructions, count, files);
}

void source_files_free(SourceFiles *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        text_free(&files->items[i].text);
    }
    free(files->items);
}
