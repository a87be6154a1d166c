// A Battleship agent. It fires at random, but never at the same cell twice.
// It answers each line from the engine with one line: see docs/languages.md.
// Standard output is for those answers, so print anything else to stderr.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int width, height;
static int untried[26 * 26], left;  // cell (x, y) is y * width + x, and (0, 0) is the bottom left

static void new_game(void) {
    for (left = 0; left < width * height; left++) untried[left] = left;
}

// Start here: after a "hit", the rest of that ship is next to your last shot.
// `result` is "none", "miss", "hit" or "sunk". The opponent fired at (x, y), unless x is -1.
static void hear(const char *result, int ship, int x, int y) {}

static int next_shot(void) {
    int choice = rand() % left, cell = untried[choice];
    untried[choice] = untried[--left];
    return cell;
}

int main(void) {
    char line[4096], word[16], result[16];
    int seed, ship, x, y;
    while (fgets(line, sizeof line, stdin) && sscanf(line, "%15s", word) == 1) {
        if (!strcmp(word, "turn") || !strcmp(word, "news")) {
            sscanf(line, "%*s %15s %d %d %d", result, &ship, &x, &y);
            hear(result, ship, x, y);
        }
        if (!strcmp(word, "turn")) {
            int cell = next_shot();
            printf("fire %d %d\n", cell % width, cell / width);
        } else if (!strcmp(word, "game")) {
            new_game();
            puts("fleet random");  // or X Y DIRECTION for each ship: "fleet 0 0 up 5 2 right ..."
        } else if (!strcmp(word, "news") || !strcmp(word, "end")) {
            puts("ok");
        } else if (!strcmp(word, "start")) {
            puts("ready Starter");
        } else if (sscanf(line, "seed %d", &seed) == 1) {
            srand(seed);  // so that a run can be repeated
        } else {
            sscanf(line, "board %d %d", &width, &height);
        }
        fflush(stdout);  // without this, the engine never sees the answer
    }
}
