// Floats, with a square root and a division in each step, and loads that all lanes share.
kernel void gravity(global float *pull, global const float *places, uint bodies) {
    uint id = get_global_id(0);
    float x = id * 0.03125f, total = 0;
    for (uint i = 0; i < bodies; i++) {
        float distance = places[i] - x, square = distance * distance + 4.0f;
        total += distance / (square * sqrt(square));
    }
    pull[id] = total;
}
