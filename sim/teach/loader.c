#include "teach/loader.h"

#include "model/launch_text.h"

#include <string.h>

bool loader_fail_at(const Loader *loader, const Node *node) {
    return !loader->error->file[0] &&
           error_place(loader->error, loader->document->source, node->span);
}

const Node *loader_require(const Loader *loader, const Node *map, const char *key, NodeKind kind) {
    const Node *node = node_find(map, key);
    if (!node) error_at(loader->error, loader->document->source, map->span, "`%s` is missing", key);
    return node && node_expect(loader->document, node, kind, key, loader->error) ? node : NULL;
}

bool loader_scalar(const Loader *loader, const Node *map, const char *key, const char **text) {
    if (*text && !node_find(map, key)) return true;
    const Node *node = loader_require(loader, map, key, NODE_SCALAR);
    if (node) *text = node->text;
    return node != NULL;
}

bool loader_passage(const Loader *loader, const Node *map, const char *key, Passage *passage) {
    passage->node = loader_require(loader, map, key, NODE_SCALAR);
    return passage->node != NULL;
}

// As in a study, `set` holds config keys, launch options and params.
static bool read_set(const Loader *loader, const Node *map, Setup *setup) {
    const Node *set = node_find(map, "set");
    if (!set) return true;
    if (!node_expect(loader->document, set, NODE_MAP, "set", loader->error)) return false;
    for (size_t i = 0; i < set->entries.count; i++) {
        const Entry *entry = &set->entries.items[i];
        Define pair = {entry->key->text, entry->value->text};
        if (!node_expect(loader->document, entry->value, NODE_SCALAR, pair.name, loader->error))
            return false;
        bool launch = launch_is_option(pair.name);
        if (launch && !launch_options_set(&setup->options, pair.name, pair.value, loader->error))
            return loader_fail_at(loader, entry->value);
        Pairs *others = strchr(pair.name, '.') ? &setup->settings : &setup->defines;
        Pairs *pairs = launch ? &setup->launch : others;
        *LIST_PUSH(*pairs) = pair;
    }
    return true;
}

static bool open_setup(const Input *lesson, Setup *setup, Error *error) {
    Input config = {0};
    bool opened = config_open(setup->config, lesson, &config, error) &&
                  config_load_input(&config, setup->settings.items, setup->settings.count,
                                    &setup->hardware, error) &&
                  job_read_workload(setup->trace_name, lesson, NULL, &setup->trace, error);
    input_free(&config);
    return opened;
}

bool loader_setup(const Loader *loader, const Node *map, Setup *setup) {
    const Node *root = loader->document->root;
    setup->config = DEFAULT_CONFIG;
    setup->options = LAUNCH_OPTIONS_NONE;
    const char *start = node_find(map, "starter") ? "starter" : "trace";
    if (!loader_scalar(loader, node_find(map, "config") ? map : root, "config", &setup->config) ||
        !loader_scalar(loader, node_find(map, start) ? map : root, start, &setup->trace_name) ||
        !read_set(loader, map, setup))
        return false;
    setup->options.defines = setup->defines.items;
    setup->options.define_count = setup->defines.count;
    return open_setup(&loader->lesson->input, setup, loader->error) || loader_fail_at(loader, map);
}

const Node *loader_require_some(const Loader *loader, const Node *map, const char *key,
                                NodeKind kind, size_t limit) {
    const Node *node = loader_require(loader, map, key, kind);
    if (!node || (node->entries.count > 0 && node->entries.count <= limit)) return node;
    error_at(loader->error, loader->document->source, node->span,
             "`%s` needs from 1 to the limit of %zu entries", key, limit);
    return NULL;
}

bool loader_flag(const Loader *loader, const Node *map, const char *key, bool *flag) {
    const char *word = "false";
    if (!loader_scalar(loader, map, key, &word)) return false;
    *flag = text_is_word(word, strlen(word), "true");
    return *flag || text_is_word(word, strlen(word), "false") ||
           error_at(loader->error, loader->document->source, node_find(map, key)->span,
                    "%s is true or false", key);
}

bool loader_cuda(const Loader *loader, const Node *name, Input *input) {
    return node_expect(loader->document, name, NODE_SCALAR, "a file's name", loader->error) &&
           ((input_open(LESSON_CUDA_SHELF, name->text, &loader->lesson->input, MAX_YAML_BYTES,
                        input, loader->error) &&
             source_check_text(&input->source, loader->error)) ||
            loader_fail_at(loader, name));
}
