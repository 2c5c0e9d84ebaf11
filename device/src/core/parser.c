#include "parser.h"

typedef struct Allocation {
    struct Allocation *next;
    uint64_t items[];
} Allocation;

bool parser_check(Parser *parser, bool condition) {
    if (!condition && !parser->error) parser->error = "the batch file is corrupt";
    return !parser->error;
}

const void *take_words(Parser *parser, uint32_t count) {
    if (!parser_check(parser, count <= parser->rest.size / 4)) return NULL;
    const void *words = parser->rest.data;
    parser->rest.data += count * 4;
    parser->rest.size -= count * 4;
    return words;
}

uint32_t parse_word(Parser *parser) {
    const uint32_t *word = take_words(parser, 1);
    return word ? *word : 0;
}

Words parse_words(Parser *parser) {
    uint32_t count = parse_word(parser);
    const uint32_t *items = take_words(parser, count);
    return items && count ? (Words){count, items} : (Words){0};
}

Bytes parse_bytes(Parser *parser) {
    uint32_t size = parse_word(parser);
    const uint8_t *data = take_words(parser, size / 4 + (size % 4 != 0));
    return data ? (Bytes){size, data} : (Bytes){0};
}

void *parse_array(Parser *parser, uint32_t *count, size_t item_size) {
    uint32_t wanted = parse_word(parser);
    if (!parser_check(parser, wanted <= parser->rest.size / 4)) return NULL;
    uint64_t size = sizeof(Allocation) + (uint64_t)wanted * item_size;
    Allocation *allocation = size == (size_t)size ? calloc(1, size) : NULL;
    if (!allocation) {
        parser->error = NO_MEMORY;
        return NULL;
    }
    allocation->next = parser->allocations;
    parser->allocations = allocation;
    *count = wanted;
    return allocation->items;
}

Result parser_finish(Parser *parser) {
    return parser_check(parser, !parser->rest.size) ? OK : LOST(parser->error);
}

void parser_free(Parser *parser) {
    while (parser->allocations) {
        Allocation *allocation = parser->allocations;
        parser->allocations = allocation->next;
        free(allocation);
    }
}
