// A Battleship agent. It fires at random, but never at the same cell twice.
// It answers each line from the engine with one line: see docs/languages.md.
// Standard output is for those answers, so print anything else to std::cerr.
#include <algorithm>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

struct Cell { int x, y; };  // (0, 0) is the bottom left

int width, height;
std::mt19937 generator;
std::vector<Cell> untried;

void newGame() {
    untried.clear();
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) untried.push_back({x, y});
    std::shuffle(untried.begin(), untried.end(), generator);
}

// Start here: after a "hit", the rest of that ship is next to your last shot.
// `result` is "none", "miss", "hit" or "sunk". The opponent fired at `incoming`, unless x is -1.
void hear(const std::string& result, int ship, Cell incoming) {}

Cell nextShot() {
    Cell cell = untried.back();
    untried.pop_back();
    return cell;
}

int main() {
    // std::endl flushes. Without that, the engine may never see the answer.
    for (std::string line, word, result; std::getline(std::cin, line);) {
        std::istringstream words(line);
        words >> word;
        if (word == "turn" || word == "news") {
            int ship, x, y;
            words >> result >> ship >> x >> y;
            hear(result, ship, {x, y});
        }
        if (word == "turn") {
            Cell cell = nextShot();
            std::cout << "fire " << cell.x << ' ' << cell.y << std::endl;
        } else if (word == "game") {
            newGame();
            // Or X Y DIRECTION for each ship: "fleet 0 0 up 5 2 right ..."
            std::cout << "fleet random" << std::endl;
        } else if (word == "news" || word == "end") {
            std::cout << "ok" << std::endl;
        } else if (word == "board") {
            words >> width >> height;
        } else if (int seed; word == "seed" && words >> seed) {
            generator.seed(seed);  // so that a run can be repeated
        } else if (word == "start") {
            std::cout << "ready Starter" << std::endl;
        }
    }
}
