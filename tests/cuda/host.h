// Stands in for CUDA, so that the kernels compile as C++. Threads run one after another, and every
// array checks its bounds.
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

#define __global__
#define __device__
#define __forceinline__ inline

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
void atomicMin(Item* place, Item value) {
    if (value < *place) *place = value;
}

// A type as a number: its size, negative for a float, and times 100 for an array.
template <typename Item>
constexpr int code(Item*) {
    return sizeof(Item) * (Item(0.5) == 0.5 ? -1 : 1);
}
template <typename Item>
constexpr int code(Checked<Item>*) {
    return 100 * code((Item*)0);
}

// Returns 1 if the arguments' types are not the kernel's, and 2 if an index is out of bounds.
template <typename... Arguments, size_t... Places>
int launch(void (*kernel)(Arguments...), const int* sizes, void** values,
           std::index_sequence<Places...>) {
    if (sizes[3] != sizeof...(Places) || ((sizes[4 + Places] != code((Arguments*)0)) || ...))
        return 1;
    gridDim = {unsigned(sizes[0]), unsigned(sizes[1])}, blockDim = {unsigned(sizes[2]), 1};
    try {
        // Backward, so that a kernel that counts on its threads' order fails.
        for (blockIdx.y = gridDim.y; blockIdx.y--;)
            for (blockIdx.x = gridDim.x; blockIdx.x--;)
                for (threadIdx.x = blockDim.x; threadIdx.x--;)
                    kernel(*(Arguments*)values[Places]...);
    } catch (std::out_of_range&) {
        return 2;
    }
    return 0;
}

template <typename... Arguments>
int launch(void (*kernel)(Arguments...), const int* sizes, void** values) {
    return launch(kernel, sizes, values, std::index_sequence_for<Arguments...>());
}
