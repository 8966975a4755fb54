// A Vulkan driver that passes everything to lavapipe, but poses as a real GPU and fails where it is told to.
//
//   GPU_BUDGET=128      the memory that it offers, in MiB (8192); or a file that holds the number, read each time
//   GPU_REFUSES=...     what fails: device, swapchain, pipelines, pipeline-N (the Nth alone), or submission-N
//   GPU_STALLS=9000     it never finishes compiling a shader of more bytes, and says "stalled" on standard error
//   GPU_ALLOCATION=16   the largest allocation that it grants, in MiB
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_icd.h>
#include <vulkan/vulkan.h>

#define BUDGET_EXTENSION "VK_EXT_memory_budget"
#define MAX_ALLOCATIONS 65536
#define WRAPPED(F)                                                                                                     \
    F(GetPhysicalDeviceProperties) F(GetPhysicalDeviceProperties2) F(EnumerateDeviceExtensionProperties)               \
    F(GetPhysicalDeviceMemoryProperties2) F(CreateDevice) F(GetDeviceProcAddr) F(CreateSwapchainKHR)                   \
    F(AllocateMemory) F(FreeMemory) F(CreateComputePipelines) F(CreateShaderModule) F(QueueSubmit)
#define DECLARE(name) static PFN_vk##name real##name;
WRAPPED(DECLARE)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct { VkDeviceMemory memory; uint64_t bytes; } allocations[MAX_ALLOCATIONS];
static uint64_t used;
static _Thread_local size_t latest_shader_bytes;

static void *lavapipe(const char *symbol) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), symbol); }

static int is(const char *variable, const char *value) { return getenv(variable) && !strcmp(getenv(variable), value); }

static uint64_t number(const char *variable, uint64_t unit) {
    return getenv(variable) ? unit * strtoul(getenv(variable), NULL, 10) : UINT64_MAX;
}

// Counts a call, and says whether it is the one that fails.
static int refuses(const char *kind, _Atomic int *calls) {
    char ordinal[32];
    snprintf(ordinal, sizeof ordinal, "%s-%d", kind, ++*calls);
    return is("GPU_REFUSES", ordinal);
}

static uint64_t budget(void) {
    const char *setting = getenv("GPU_BUDGET");
    unsigned long mib = setting ? strtoul(setting, NULL, 10) : 8192;
    FILE *file = mib ? NULL : fopen(setting, "r");
    if (file) {
        if (fscanf(file, "%lu", &mib) != 1) mib = 8192;
        fclose(file);
    }
    return (uint64_t)mib << 20;
}

static void pose(VkPhysicalDeviceProperties *properties) {
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    properties->deviceID = 77;
    strcpy(properties->deviceName, "Faulty GPU");
}

static void ourGetPhysicalDeviceProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties) {
    realGetPhysicalDeviceProperties(gpu, properties);
    pose(properties);
}

static void ourGetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *properties) {
    realGetPhysicalDeviceProperties2(gpu, properties);
    pose(&properties->properties);
}

static VkResult ourEnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char *layer, uint32_t *count,
                                                      VkExtensionProperties *list) {
    if (list) --*count;
    VkResult result = realEnumerateDeviceExtensionProperties(gpu, layer, count, list);
    if (list) list[*count] = (VkExtensionProperties){BUDGET_EXTENSION, 1};
    ++*count;
    return result;
}

static void ourGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *properties) {
    realGetPhysicalDeviceMemoryProperties2(gpu, properties);
    for (VkBaseOutStructure *next = properties->pNext; next; next = next->pNext) {
        if (next->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT) continue;
        VkPhysicalDeviceMemoryBudgetPropertiesEXT *heaps = (void *)next;
        heaps->heapBudget[0] = budget();
        heaps->heapUsage[0] = used;
    }
}

static VkResult ourCreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *host,
                                VkDevice *device) {
    if (is("GPU_REFUSES", "device")) return VK_ERROR_INITIALIZATION_FAILED;
    const char *extensions[info->enabledExtensionCount + 1];
    VkDeviceCreateInfo plain = *info;
    plain.ppEnabledExtensionNames = extensions;
    plain.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], BUDGET_EXTENSION))
            extensions[plain.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    return realCreateDevice(gpu, &plain, host, device);
}

static VkResult ourCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                      const VkAllocationCallbacks *host, VkSwapchainKHR *swapchain) {
    if (is("GPU_REFUSES", "swapchain")) return VK_ERROR_SURFACE_LOST_KHR;
    return realCreateSwapchainKHR(device, info, host, swapchain);
}

static VkResult ourQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence) {
    static _Atomic int calls;
    return refuses("submission", &calls) ? VK_ERROR_DEVICE_LOST : realQueueSubmit(queue, count, submissions, fence);
}

static VkResult ourCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                      const VkAllocationCallbacks *host, VkShaderModule *module) {
    latest_shader_bytes = info->codeSize;
    return realCreateShaderModule(device, info, host, module);
}

static VkResult ourCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                          const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *host,
                                          VkPipeline *pipelines) {
    static _Atomic int calls;
    if (is("GPU_REFUSES", "pipelines") || refuses("pipeline", &calls)) return VK_ERROR_UNKNOWN;
    if (latest_shader_bytes > number("GPU_STALLS", 1)) {
        fputs("stalled\n", stderr);
        for (;;) pause();
    }
    return realCreateComputePipelines(device, cache, count, infos, host, pipelines);
}

static VkResult ourAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *host,
                                  VkDeviceMemory *memory) {
    if (info->allocationSize > number("GPU_ALLOCATION", 1 << 20)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkResult result = realAllocateMemory(device, info, host, memory);
    pthread_mutex_lock(&lock);
    for (int i = 0; result == VK_SUCCESS && i < MAX_ALLOCATIONS; i++) {
        if (allocations[i].memory) continue;
        allocations[i].memory = *memory;
        used += allocations[i].bytes = info->allocationSize;
        break;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static void ourFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *host) {
    pthread_mutex_lock(&lock);
    for (int i = 0; memory && i < MAX_ALLOCATIONS; i++) {
        if (allocations[i].memory != memory) continue;
        allocations[i].memory = VK_NULL_HANDLE;
        used -= allocations[i].bytes;
        break;
    }
    pthread_mutex_unlock(&lock);
    realFreeMemory(device, memory, host);
}

static PFN_vkVoidFunction wrap(const char *wanted, PFN_vkVoidFunction function);

static PFN_vkVoidFunction ourGetDeviceProcAddr(VkDevice device, const char *name) {
    return wrap(name, realGetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction wrap(const char *wanted, PFN_vkVoidFunction function) {
#define SWAP(name)                                                                                                     \
    if (function && (!strcmp(wanted, "vk" #name) || !strcmp(wanted, "vk" #name "KHR"))) {                              \
        real##name = (PFN_vk##name)function;                                                                           \
        return (PFN_vkVoidFunction)our##name;                                                                          \
    }
    WRAPPED(SWAP)
    return function;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    return wrap(name, ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return wrap(name, ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((PFN_vkNegotiateLoaderICDInterfaceVersion)lavapipe(__func__))(version);
}
