#include "request.h"

static const char *parse_text(Parser *parser) {
    Bytes text = parse_bytes(parser);
    return parser_check(parser, text.size && !text.data[text.size - 1]) ? (char *)text.data : "";
}

static const char **parse_texts(Parser *parser, uint32_t *count) {
    const char **texts = parse_array(parser, count, sizeof *texts);
    for (uint32_t i = 0; i < *count; i++) texts[i] = parse_text(parser);
    return texts;
}

Request request_parse(Parser *parser, Job *job) {
    Request request = {.job = job, .last_stage = parse_word(parser)};
    request.is_stateful = parse_word(parser);
    request.as_app = parse_word(parser);
    request.accelerator = parse_word(parser);
    request.path = parse_text(parser);
    request.gpu_settings = parse_words(parser);
    uint32_t value_count = 0;
    request.keys = parse_texts(parser, &request.option_count);
    request.values = parse_texts(parser, &value_count);
    request.output_types = parse_words(parser);

    parser_check(parser, request.last_stage <= STAGE_EXECUTE);
    parser_check(parser, request.accelerator < ACCELERATOR_COUNT);
    parser_check(parser, request.gpu_settings.count == GPU_SETTING_COUNT);
    parser_check(parser, request.option_count == value_count);
    parser_check(parser, request.output_types.count == job->output_count);
    parser_check(parser, job->constant_count == 1 && !job->spare_count);
    for (uint32_t i = 0; i < job->input_count; i++) parser_check(parser, job->inputs[i].pool);
    return request;
}
