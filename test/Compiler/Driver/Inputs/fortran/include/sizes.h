#ifndef WIDTH
#error the build defines WIDTH
#endif
#define HEIGHT 200
