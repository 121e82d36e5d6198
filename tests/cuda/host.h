// Stands in for CUDA, so that the kernels compile as C++. Threads run one after another, up to their
// next barrier, and every array checks its bounds.
#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
using std::min;

static struct {
    unsigned x, y;
} threadIdx, blockIdx, blockDim, gridDim;

template <typename Item>
struct Checked {
    Item* items;
    long long size;
    Item& operator[](long long index) const {
        if (index < 0 || index >= size) throw std::out_of_range("");
        return items[index];
    }
};
#define ARRAY(type, name) Checked<type> name
#define SHARED(type, name, size)    \
    static type name##_items[size]; \
    Checked<type> name { name##_items, size }

inline float __int_as_float(unsigned bits) {
    float value;
    memcpy(&value, &bits, 4);
    return value;
}
inline int __float_as_int(float value) {
    int bits;
    memcpy(&bits, &value, 4);
    return bits;
}
template <typename Item>
void atomicMax(Item* place, Item value) {
    if (value > *place) *place = value;
}
template <typename Item>
Item atomicAdd(Item* place, Item value) {
    return std::exchange(*place, *place + value);
}
template <typename Item>
void atomicMin(Item* place, Item value) {
    if (value < *place) *place = value;
}

static std::function<void()> thread;
static bool is_out_of_bounds;

inline void run_thread() {
    try {
        thread();
    } catch (std::out_of_range&) {
        is_out_of_bounds = true;
    }
}

// Both run threads backward, so that a kernel that counts on their order fails.
#ifdef HAS_BARRIERS
static ucontext_t scheduler, contexts[1024];
static char stacks[1024][1 << 16];
static int waiting;

inline void __syncthreads() { waiting++, swapcontext(&contexts[threadIdx.x], &scheduler); }

inline void run_block() {
    for (unsigned own = 0; own < blockDim.x; own++) {
        getcontext(&contexts[own]);
        contexts[own].uc_stack.ss_sp = stacks[own];
        contexts[own].uc_stack.ss_size = sizeof stacks[own];
        contexts[own].uc_link = &scheduler;
        makecontext(&contexts[own], run_thread, 0);
    }
    do {
        waiting = 0;
        for (threadIdx.x = blockDim.x; threadIdx.x--;) swapcontext(&scheduler, &contexts[threadIdx.x]);
    } while (waiting == blockDim.x);
    is_out_of_bounds |= waiting;
}
#else
inline void run_block() {
    for (threadIdx.x = blockDim.x; threadIdx.x--;) run_thread();
}
#endif

// A type as a number: its size, negative for a float, and times 100 for an array.
template <typename Item>
constexpr int code(Item*) {
    return int(sizeof(Item)) * (Item(0.5) == 0.5 ? -1 : 1);
}
template <typename Item>
constexpr int code(Checked<Item>*) {
    return 100 * code((Item*)0);
}

// Returns 1 if the arguments' types are not the kernel's, and 2 if an index is out of bounds or
// only some threads reach a barrier.
template <typename... Arguments, size_t... Places>
int launch(void (*kernel)(Arguments...), const int* sizes, void** values,
           std::index_sequence<Places...>) {
    if (sizes[3] != sizeof...(Places) || ((sizes[4 + Places] != code((Arguments*)0)) || ...))
        return 1;
    gridDim = {unsigned(sizes[0]), unsigned(sizes[1])}, blockDim = {unsigned(sizes[2]), 1};
    thread = [&] { kernel(*(Arguments*)values[Places]...); }, is_out_of_bounds = false;
    for (blockIdx.y = gridDim.y; blockIdx.y--;)
        for (blockIdx.x = gridDim.x; blockIdx.x-- && !is_out_of_bounds;) run_block();
    return 2 * is_out_of_bounds;
}

template <typename... Arguments>
int launch(void (*kernel)(Arguments...), const int* sizes, void** values) {
    return launch(kernel, sizes, values, std::index_sequence_for<Arguments...>());
}
