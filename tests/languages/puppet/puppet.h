// Each is given the word that follows its name in the argstring.
int misbehave(const char *way, const char *detail);
int attempt(const char *what, const char *target);
