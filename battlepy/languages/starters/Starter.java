// A Battleship agent. It fires at random, but never at the same cell twice.
// It answers each line from the engine with one line: see docs/languages.md.
// Standard output is for those answers, so print anything else to System.err.
import java.io.*;
import java.util.*;

class Agent {
    record Cell(int x, int y) {} // (0, 0) is the bottom left

    int width, height;
    final Random random = new Random();
    final List<Cell> untried = new ArrayList<>();

    void newGame() {
        untried.clear();
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) untried.add(new Cell(x, y));
        Collections.shuffle(untried, random);
    }

    // Start here: after a "hit", the rest of that ship is next to your last shot.
    // `result` is "none", "miss", "hit" or "sunk". The opponent fired at `incoming`, unless x is -1.
    void hear(String result, int ship, Cell incoming) {}

    Cell nextShot() {
        return untried.remove(untried.size() - 1);
    }

    void answer(String[] words) {
        if (words[0].equals("turn") || words[0].equals("news")) {
            Cell incoming = new Cell(Integer.parseInt(words[3]), Integer.parseInt(words[4]));
            hear(words[1], Integer.parseInt(words[2]), incoming);
        }
        switch (words[0]) {
            case "board" -> {
                width = Integer.parseInt(words[1]);
                height = Integer.parseInt(words[2]);
            }
            case "seed" -> random.setSeed(Integer.parseInt(words[1])); // so a run can be repeated
            case "start" -> System.out.println("ready Starter");
            case "game" -> {
                newGame();
                // Or X Y DIRECTION for each ship: "fleet 0 0 up 5 2 right ..."
                System.out.println("fleet random");
            }
            case "turn" -> {
                Cell cell = nextShot();
                System.out.println("fire " + cell.x() + " " + cell.y());
            }
            case "news", "end" -> System.out.println("ok");
        }
    }

    public static void main(String[] args) throws IOException {
        Agent agent = new Agent();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) agent.answer(line.split(" "));
    }
}
