// Fix: Give each wave a tile 8 pixels wide instead of a row. Pixels that are close take about as
//   long, at either wave size.
// Follow: 56
// wavesim: -O0 --grid 64,64 --group 8,8

kernel void mandelbrot(global int *image) {
  int col = get_global_id(0);
  int row = get_global_id(1), n = 0;
  float a = col * 0.04f - 2.0f, x = 0;
  float b = row * 0.04f - 1.28f, y = 0;
  while (n < 32 && x * x + y * y < 4) {
    float t = x * x - y * y + a;
    y = 2 * x * y + b;
    x = t;
    n++;
  }
  image[row * 64 + col] = n;
}
