// Reads the words, lists and byte strings that an encoded job is made of.
#pragma once

#include "result.h"

typedef struct {
    uint32_t size;
    const uint8_t *data;
} Bytes;

// A list of words. `items` is NULL when the list is empty.
typedef struct {
    uint32_t count;
    const uint32_t *items;
} Words;

// After an error every read gives zero, so a caller checks once, with parser_finish.
// What was read points into the encoded job, which must be aligned to 4 bytes.
typedef struct {
    Bytes rest;
    const char *error;
    struct Allocation *allocations;
} Parser;

// Marks the job as corrupt unless `condition` holds. Returns whether there is still no error.
bool parser_check(Parser *parser, bool condition);

// Returns the next `count` words, or NULL if there are fewer.
const void *take_words(Parser *parser, uint32_t count);

uint32_t parse_word(Parser *parser);
Words parse_words(Parser *parser);
Bytes parse_bytes(Parser *parser);

// Reads a count, and returns zeroed room for that many items, which lasts until parser_free.
void *parse_array(Parser *parser, uint32_t *count, size_t item_size);

// Returns LOST if there was an error, or if some of the job is left unread.
Result parser_finish(Parser *parser);

void parser_free(Parser *parser);
