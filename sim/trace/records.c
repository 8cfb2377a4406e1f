// Drafts to instruction records. Each register word has a scoreboard slot that is busy while it is
// being written. A word that the memory pipes read has a second, busy until they have read it.
#include "model/rates.h"
#include "trace/draft.h"
#include <stdlib.h>

enum { MOST_LISTED = (USE_COUNT + 1) * MAX_REGISTER_WORDS };

typedef struct Slots {
    uint16_t items[MOST_LISTED];
    uint32_t count;
} Slots;

typedef struct Recorder {
    const Hardware *hardware;
    const Drafts *drafts;
    uint16_t *first_words; // by register
    uint16_t *holds;       // by word: its second slot, or 0
    uint32_t slot_count;
    LIST(uint16_t) pool;
} Recorder;

static bool contains(const Slots *slots, uint16_t slot) {
    for (uint32_t i = 0; i < slots->count; i++)
        if (slots->items[i] == slot) return true;
    return false;
}

// Returns whether it is new.
static bool add_slot(Slots *slots, uint16_t slot) {
    if (contains(slots, slot)) return false;
    slots->items[slots->count++] = slot;
    return true;
}

static Slots words_of(const Recorder *recorder, Use use) {
    Slots words = {0};
    for (unsigned rest = use.words; rest; rest &= rest - 1)
        add_slot(&words, (uint16_t)(recorder->first_words[use.reg] + lowest_bit(rest)));
    return words;
}

// Nothing need wait for a word that no instruction writes.
static Slots written_words_of(const Recorder *recorder, Use use) {
    use.words &= recorder->drafts->registers.items[use.reg].written;
    return words_of(recorder, use);
}

// The words that it reads only after it has issued. Those that it also writes are busy for longer.
static Slots read_late(const Recorder *recorder, const Draft *draft) {
    Slots late = {0};
    if (draft->mnemonic->pipe != PIPE_MIO && draft->mnemonic->pipe != PIPE_GLOBAL) return late;
    Slots result = words_of(recorder, draft->uses[USE_RESULT]);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Slots words = written_words_of(recorder, draft->uses[i]);
        for (uint32_t w = 0; w < words.count; w++)
            if (!contains(&result, words.items[w])) add_slot(&late, words.items[w]);
    }
    return late;
}

static void number_slots(Recorder *recorder) {
    const Drafts *drafts = recorder->drafts;
    recorder->first_words = NEW(uint16_t, drafts->registers.count);
    for (size_t reg = 0; reg < drafts->registers.count; reg++) {
        recorder->first_words[reg] = (uint16_t)recorder->slot_count;
        recorder->slot_count += drafts->registers.items[reg].words;
    }
    recorder->holds = NEW(uint16_t, recorder->slot_count + 1);
    for (size_t i = 0; i < drafts->instructions.count; i++) {
        Slots late = read_late(recorder, &drafts->instructions.items[i]);
        for (uint32_t w = 0; w < late.count; w++) {
            uint16_t *hold = &recorder->holds[late.items[w]];
            if (!*hold) *hold = (uint16_t)recorder->slot_count++;
        }
    }
}

// The pool still moves, so the list gets its pointer later.
static SlotList keep_list(Recorder *recorder, const Slots *slots) {
    for (uint32_t i = 0; i < slots->count; i++) *LIST_PUSH(recorder->pool) = slots->items[i];
    return (SlotList){.count = slots->count};
}

static void record_hazards(Recorder *recorder, const Draft *draft, Instruction *record) {
    Slots waits = {0};
    Slots writes = words_of(recorder, draft->uses[USE_RESULT]);
    Slots holds = read_late(recorder, draft);
    for (int i = 0; i < USE_COUNT; i++) {
        Slots words = written_words_of(recorder, draft->uses[i]);
        for (uint32_t w = 0; w < words.count; w++) {
            uint16_t hold = recorder->holds[words.items[w]];
            add_slot(&waits, words.items[w]);
            if (i == USE_RESULT && hold) add_slot(&waits, hold);
        }
    }
    for (uint32_t i = 0; i < holds.count; i++) holds.items[i] = recorder->holds[holds.items[i]];
    record->waits = keep_list(recorder, &waits);
    record->writes = keep_list(recorder, &writes);
    record->holds = keep_list(recorder, &holds);
}

static void record_operands(const Recorder *recorder, const Draft *draft, Instruction *record) {
    Use result = draft->uses[USE_RESULT];
    Slots seen = {0};
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Use use = draft->uses[i];
        if (!register_size(&recorder->drafts->registers.items[use.reg])) continue;
        Slots words = words_of(recorder, use);
        Operand *operand = &record->operands[i];
        operand->first = words.items[0];
        operand->kept = use.reg != result.reg || !(use.words & result.words);
        for (uint32_t w = 0; w < words.count; w++)
            operand->words += add_slot(&seen, words.items[w]);
    }
}

// The control bits, as a compiler would set them.
static void record_control(const Hardware *hardware, Instruction *record) {
    bool jumps = record->operation == OP_BRANCH || record->operation == OP_RECONVERGE;
    record->stall = (uint8_t)(jumps ? hardware->branch.issue_cycles : 1);
    record->takes_turns = true;
}

// m64nNk16 of FP16, with A in shared memory unless it names a register.
static void record_product(const Hardware *hardware, const Draft *draft, Instruction *record) {
    enum { ROWS = 64, DEPTH = 16, ELEMENT_BYTES = 2 };
    record->flops = (uint16_t)(draft->columns * DEPTH);
    record->operand_bytes =
        (uint16_t)((draft->columns + (draft->uses[0].reg ? 0 : ROWS)) * DEPTH * ELEMENT_BYTES);
    rate_warpgroup_product(hardware, draft->columns, record);
}

static Instruction make_record(Recorder *recorder, const Draft *draft, Span span) {
    const Mnemonic *mnemonic = draft->mnemonic;
    Instruction record = {.operation = mnemonic->operation,
                          .pipe = mnemonic->pipe,
                          .flops = mnemonic->flops,
                          .tally = mnemonic->form == FORM_WAIT ? 0 : mnemonic->tally,
                          .wait_tally = mnemonic->form == FORM_WAIT ? mnemonic->tally : 0,
                          .bulk = mnemonic->errand == ERRAND_STORE ? BULK_STORE : BULK_LOAD,
                          .signals = mnemonic->errand != ERRAND_NONE,
                          .arrives_too = mnemonic->operation == OP_CLUSTER_WAIT,
                          .wait_pending = draft->wait_pending,
                          .bytes = draft->bytes,
                          .place = draft->place,
                          .empties_l1 = mnemonic->operation == OP_FENCE,
                          .bypass_l1 = draft->bypass_l1 || mnemonic->operation == OP_FENCE,
                          .spill = draft->spill,
                          .line = draft->line,
                          .span = span,
                          .mnemonic = mnemonic->name};
    if (mnemonic->operation == OP_PRODUCT)
        record_product(recorder->hardware, draft, &record);
    else if (mnemonic->pipe == PIPE_TENSOR)
        rate_product(recorder->hardware, (Product){mnemonic->rate, .rows = 16, .depth = 16},
                     &record);
    else if (mnemonic->operation == OP_MATH)
        rate_math(recorder->hardware, mnemonic->rate, &record);
    record.adds_reals = operation_is_atomic(record.operation) && record.flops;
    record_control(recorder->hardware, &record);
    record_hazards(recorder, draft, &record);
    record_operands(recorder, draft, &record);
    return record;
}

static const uint16_t *point_at(SlotList *list, const uint16_t *slots) {
    list->slots = slots;
    return slots + list->count;
}

static void number_quantity(const Recorder *recorder, Use use, Quantity *quantity) {
    Slots words = words_of(recorder, use);
    quantity->first = words.items[0];
    quantity->words = (uint16_t)words.count;
}

// Puts them in the order of the records, among which spills have come.
static void finish_meanings(const Recorder *recorder, Program *program) {
    Meaning *meanings = NEW(Meaning, program->workload.instruction_count);
    for (size_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        const Draft *draft = &recorder->drafts->instructions.items[step->draft];
        if (!step_issues(step) || draft->spill) continue;
        Meaning *meaning = &meanings[step->pc];
        *meaning = program->meanings.items[draft->meaning - 1];
        number_quantity(recorder, draft->uses[USE_RESULT], &meaning->result);
        for (int source = 0; source < MAX_OPERANDS; source++)
            number_quantity(recorder, draft->uses[source], &meaning->sources[source]);
    }
    free(program->meanings.items);
    program->meanings.items = meanings;
    program->meanings.count = program->meanings.capacity = program->workload.instruction_count;
    for (size_t reg = 0; reg < recorder->drafts->registers.count; reg++)
        program->register_words += recorder->drafts->registers.items[reg].words;
}

void make_records(Program *program, const Drafts *drafts, const Hardware *hardware) {
    Recorder recorder = {.hardware = hardware, .drafts = drafts};
    number_slots(&recorder);
    Instruction *records = NEW(Instruction, drafts->instructions.count + 1);
    uint32_t count = 0;
    for (size_t i = 0; i < program->steps.count; i++) {
        Step *step = &program->steps.items[i];
        if (!step_issues(step)) continue;
        records[count] =
            make_record(&recorder, &drafts->instructions.items[step->draft], step->span);
        step->pc = (Pc)count++;
    }
    (void)LIST_PUSH(recorder.pool); // so that even empty lists point at something
    const uint16_t *slots = recorder.pool.items;
    for (uint32_t i = 0; i < count; i++) {
        slots = point_at(&records[i].waits, slots);
        slots = point_at(&records[i].writes, slots);
        slots = point_at(&records[i].holds, slots);
    }
    program->slots = recorder.pool.items;
    program->workload.instructions = program->instructions = records;
    program->workload.instruction_count = count;
    program->workload.slot_count = recorder.slot_count;
    if (program->meanings.count) finish_meanings(&recorder, program);
    rates_warn(hardware, &program->workload, &program->warnings);
    program->workload.warnings = program->warnings.data;
    free(recorder.first_words);
    free(recorder.holds);
}
