/* A kernel on the first OpenCL device. The program's argument is the grid. */
#include "host.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static cl_int status;

static void check(cl_int result, const char *what) {
    if (result == CL_SUCCESS) return;
    fprintf(stderr, "%s gave OpenCL error %d\n", what, result);
    exit(2);
}

// clang-format off
#define MUST(call) check(call, #call)
#define CREATE(type, name, call) type name = call; check(status, #call)
#define SET_VALUE(name, type, value) MUST(clSetKernelArg(kernel, index++, sizeof(type), &(type){value}));
#define SET_BUFFER(name, ...) \
    CREATE(cl_mem, name##_memory, clCreateBuffer(context, 0, sizeof name, NULL, &status)); \
    MUST(clSetKernelArg(kernel, index++, sizeof(cl_mem), &name##_memory));
#define WRITE(name, ...) MUST(clEnqueueWriteBuffer(queue, name##_memory, CL_TRUE, 0, sizeof name, name, 0, NULL, NULL));
#define READ(name, ...) MUST(clEnqueueReadBuffer(queue, name##_memory, CL_TRUE, 0, sizeof name, name, 0, NULL, NULL));
#define QUOTE(name) QUOTE_AS_IS(name)
#define QUOTE_AS_IS(name) #name
// clang-format on

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    cl_platform_id platform;
    cl_device_id device;
    MUST(clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    CREATE(cl_context, context, clCreateContext(NULL, 1, &device, NULL, NULL, &status));
    CREATE(cl_command_queue, queue, clCreateCommandQueue(context, device, 0, &status));
    const char *text = "#include \"" SOURCE "\"\n";
    CREATE(cl_program, program, clCreateProgramWithSource(context, 1, &text, NULL, &status));
    MUST(clBuildProgram(program, 1, &device, "", NULL, NULL));
    CREATE(cl_kernel, kernel, clCreateKernel(program, QUOTE(KERNEL), &status));
    cl_uint index = 0;
    ARGUMENTS(SET_BUFFER, SET_VALUE)
    fill_buffers();

    /* PoCL compiles for each shape of launch when it first meets it, so only the second is timed.
     */
    size_t grid = strtoul(argv[1], NULL, 10), group = GROUP;
    double seconds = 0;
    for (int launch = 0; launch < 2; launch++) {
        ARGUMENTS(WRITE, IGNORE)
        double start = cpu_seconds();
        MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &grid, &group, 0, NULL, NULL));
        MUST(clFinish(queue));
        seconds = cpu_seconds() - start;
    }
    ARGUMENTS(READ, IGNORE)
    report(seconds);
    return 0;
}
