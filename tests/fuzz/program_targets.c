// The targets for what whole programs bring: saved launches, cubins, tensor maps and requests.
#include "client.h"
#include "sass/saved/format.h"
#include "sass/tensor_map.h"
#include "targets.h"

#include <string.h>

// A right checksum takes the place of the input's own, or next to nothing would get past it.
bool fuzz_launch(const Source *source) {
    Text file = {0};
    text_add_bytes(&file, source->text, source->length / SAVED_ALIGNMENT * SAVED_ALIGNMENT);
    uint64_t checksum = saved_checksum(text_string(&file), file.length);
    text_add_bytes(&file, (const char *)&checksum, sizeof checksum);
    Job job = JOB_DEFAULT;
    job.source = &(Source){"input.launch", file.data, file.length};
    job.hardware = fuzz_small_hopper();
    bool finished = saved_is_launch(job.source) && fuzz_run(job, source->length);
    text_free(&file);
    return finished;
}

typedef struct GatherArguments {
    uint64_t out, in;
    int32_t count;
} GatherArguments;

enum { GATHER_BYTES = offsetof(GatherArguments, count) + sizeof(int32_t), GATHER_THREADS = 8 };

static bool launch_succeeds(Client *client, Message launch, const void *arguments) {
    return client_ask(client, &launch, arguments) && launch.number == CUDA_OK;
}

bool fuzz_cubin(const Source *source) {
    Client client;
    KernelFacts kernel;
    client_open(&client, 1);
    GatherArguments arguments = {client.buffers[0], client.buffers[1], GATHER_THREADS};
    bool finished =
        client_load(&client, source) && client_find_kernel(&client, "gather", &kernel) &&
        launch_succeeds(&client, client_launch_of(kernel.kernel, GATHER_THREADS, GATHER_BYTES),
                        &arguments) &&
        client_ask(&client, &(Message){ASK_VARIABLE, .tail_bytes = strlen("total")}, "total") &&
        client_ask(&client, &(Message){.question = ASK_RESET}, NULL);
    client_close(&client);
    return finished;
}

// Random bytes would seldom be valid, so an input gives changes to something that is: pairs of a
// place and the bits to flip there.
static void flip_bits(const uint8_t *changes, size_t length, void *valid, size_t bytes) {
    for (size_t i = 0; i + 1 < length; i += 2)
        ((uint8_t *)valid)[changes[i] % bytes] ^= changes[i + 1];
}

typedef struct CopyArguments {
    TensorMap map;
    uint8_t rest_of_map[TENSOR_MAP_BYTES - sizeof(TensorMap)];
    int32_t corner[MAX_TENSOR_RANK], rank, offset, bytes;
    uint8_t padding[32];
} CopyArguments;

bool fuzz_tensor(const Source *source) {
    static const int32_t ranks[] = {1, 2, 3, 5};
    Client client;
    KernelFacts kernel;
    client_open(&client, 1);
    const uint8_t *input = (const uint8_t *)source->text;
    int32_t rank = ranks[input[0] % COUNT_OF(ranks)];
    CopyArguments copy = {
        .map = {.address = client.buffers[0],
                .format = (uint32_t)(rank - 1) << MAP_RANK | MAP_F32 << MAP_ELEMENT,
                .strides = {8, 32, 128, 512},
                .last_indices = {31, 3, 3, 3, 3},
                .box = {7, 1, 1, 1, 1}},
        .rank = rank,
        .bytes = 16 << rank};
    if (source->length)
        flip_bits(input + 1, source->length - 1, &copy, offsetof(CopyArguments, padding));
    REQUIRE(client_load(&client, NULL) && client_find_kernel(&client, "copy_box", &kernel));
    REQUIRE(kernel.argument_bytes >= sizeof copy);
    Text arguments = {0};
    while (arguments.length < kernel.argument_bytes - sizeof copy)
        text_add(&arguments, "-"); // for its alignment
    text_add_bytes(&arguments, (const char *)&copy, sizeof copy);
    bool finished = launch_succeeds(&client, client_launch_of(kernel.kernel, 1, arguments.length),
                                    arguments.data);
    text_free(&arguments);
    client_close(&client);
    return finished;
}

typedef struct Request {
    Message message;
    union {
        char name[GATHER_BYTES];
        GatherArguments arguments;
    };
} Request;

static Request valid_request(const Client *client, Question question) {
    Range first = {client->buffers[0], 256}, second = {client->buffers[1], 256};
    Request request = {{question, .tail_bytes = strlen("gather")}, .name = "gather"};
    Message *message = &request.message;
    if (question == ASK_VARIABLE) memcpy(request.name, "chosen", sizeof "chosen");
    if (question >= ASK_ALLOCATE && question <= ASK_CHANGED)
        message->memory = (MemoryFacts){first, MEMORY_DEVICE};
    if (question == ASK_TRANSFER || question == ASK_LIBRARY_RAN)
        message->transfer = (TransferFacts){first, second, first.bytes, false};
    if (question == ASK_SET_LIMIT) message->limit.bytes = 2048;
    if (question == ASK_LAUNCH || question == ASK_OCCUPANCY) {
        *message = client_launch_of(0, GATHER_THREADS, GATHER_BYTES);
        message->question = question;
        request.arguments = (GatherArguments){first.address, second.address, GATHER_THREADS};
    }
    return request;
}

// Each line is a request: its first byte picks the question, and the rest changes it.
bool fuzz_channel(const Source *source) {
    enum { MOST_REQUESTS = 12 };
    Client client;
    KernelFacts kernel;
    client_open(&client, source->length);
    REQUIRE(client_load(&client, NULL) && client_find_kernel(&client, "gather", &kernel));
    const uint8_t *line = (const uint8_t *)source->text, *end = line + source->length;
    bool succeeded = true;
    for (int count = 0; line < end && *line != '\n' && count < MOST_REQUESTS; count++) {
        const uint8_t *stop = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((stop ? stop : end) - line);
        Request request =
            valid_request(&client, (Question)((uint8_t)(*line - 'a') % (ASK_STOP + 1)));
        flip_bits(line + 1, length - 1, &request, sizeof request);
        request.message.tail_bytes %= sizeof request.name + 1;
        succeeded &= client_ask(&client, &request.message, request.name);
        line = stop ? stop + 1 : end;
    }
    client_close(&client);
    return succeeded;
}
