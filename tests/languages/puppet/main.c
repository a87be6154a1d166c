// Sweeps the board. Its argstring says what else it does, in the games in which it fires first.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "puppet.h"

static char way[64], detail[1024];

static int is(const char *name) { return !strcmp(way, name); }

static void say(const char *line) {
    if (is("crlf")) printf("%s\r\n", line);
    else if (is("spaced")) printf("\n \t%s  \n", line);
    else if (is("pieces")) {
        for (; *line; line++) putchar(*line), fflush(stdout), usleep(1);
        putchar('\n');
    } else puts(line);
    if (!is("never_flushes")) fflush(stdout);
}

int main(void) {
    char line[4096], answer[64];
    int width = 0, height = 0, cell = 0;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "board %d %d", &width, &height);
        sscanf(line, "args %63s %1023[^\n]", way, detail);
        if (is("echo")) fputs(line, stderr);
        if (!strcmp(line, "start\n")) {
            if (is("slow_start")) usleep(500000);
            say("ready Puppet");
        } else if (!strncmp(line, "game ", 5)) {
            cell = 0;
            say(!strncmp(detail, "fleet", 5) ? detail : "fleet random");
        } else if (!strncmp(line, "turn ", 5)) {
            if (!strncmp(line, "turn none 0 -1 -1", 17)) {
                if (misbehave(way, detail)) continue;
                if (!strncmp(way, "try_", 4))
                    fprintf(stderr, "%s\n", attempt(way + 4, detail) < 0 ? "refused" : "allowed");
            }
            if (is("explains")) printf("explain cell %d\nheat %s\n", cell, detail);
            sprintf(answer, "fire %d %d", cell % width, cell / width);
            cell++;
            say(answer);
        } else if (!strncmp(line, "news ", 5) || !strncmp(line, "end ", 4)) {
            say("ok");
        }
    }
}
