#include "isa/text/yaml.h"

static const char *check_token(const yaml_token_t *token, long *depth) {
    switch (token->type) {
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN:
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN:
        return ++*depth > 64 ? "the YAML is nested deeper than the limit of 64" : NULL;
    case YAML_BLOCK_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN: *depth -= *depth > 0; return NULL;
    case YAML_ANCHOR_TOKEN:
    case YAML_ALIAS_TOKEN: return "YAML's anchors and aliases are not supported";
    default: return NULL;
    }
}

const char *yaml_check_limits(const char *text, size_t length, yaml_mark_t *place) {
    yaml_parser_t parser;
    yaml_token_t token;
    const char *problem = NULL;
    long depth = 0, count = 0;
    if (!yaml_parser_initialize(&parser)) return NULL;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    for (bool ended = false; !ended && !problem && yaml_parser_scan(&parser, &token);) {
        problem = ++count > 8000000 ? "the YAML is longer than the limit of 8000000 tokens"
                                    : check_token(&token, &depth);
        *place = token.start_mark;
        ended = token.type == YAML_STREAM_END_TOKEN;
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    return problem;
}
