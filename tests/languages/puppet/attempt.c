// What confinement should refuse. The target is always one that the test has made.
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "puppet.h"

#define IS(name) (!strcmp(what, name))

// Returns a negative number if it was refused.
int attempt(const char *what, const char *target) {
    pid_t pid;
    if (IS("read")) return open(target, O_RDONLY);
    if (IS("write")) return open(target, O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (IS("remove")) return unlink(target);
    if (IS("chmod")) return chmod(target, 0777);
    if (IS("list")) return opendir(target) ? 0 : -1;
    if (IS("signal") && atoi(target) > 1) return kill(atoi(target), SIGCONT);
    if (IS("variable")) return getenv(target) ? 0 : -1;
    if (IS("spawn")) return -posix_spawn(&pid, target, NULL, NULL, (char *[]){"true", NULL}, NULL);
    if (IS("fork")) {
        if (!(pid = fork())) _exit(0);
        return pid;
    }
    if (IS("shared_memory"))
        return -(mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0) == MAP_FAILED);
    if (IS("connect")) {
        struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(target))};
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address);
    }
    if (IS("other_descriptor")) {
        for (int descriptor = 3; descriptor < 1024; descriptor++)
            if (fcntl(descriptor, F_GETFD) >= 0) return 0;
        return -1;
    }
    exit(99);
}
