// A Battleship agent. It fires at random, but never at the same cell twice.
// It answers each line from the engine with one line: see docs/languages.md.
// Standard output is for those answers, so print anything else with eprintln!.

type Cell = (i32, i32); // (x, y), and (0, 0) is the bottom left

#[derive(Default)]
struct Agent {
    width: i32,
    height: i32,
    random: u64,
    untried: Vec<Cell>,
}

impl Agent {
    fn new_game(&mut self) {
        let row = |y| (0..self.width).map(move |x| (x, y));
        self.untried = (0..self.height).flat_map(row).collect();
    }

    // Start here: after a "hit", the rest of that ship is next to your last shot.
    // The result is "none", "miss", "hit" or "sunk". `_incoming` is the opponent's shot, or (-1, -1).
    fn hear(&mut self, _result: &str, _ship: i32, _incoming: Cell) {}

    fn next_shot(&mut self) -> Cell {
        // Rust's standard library has no random numbers, so this makes its own from the seed.
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1);
        self.untried.swap_remove((self.random >> 33) as usize % self.untried.len())
    }
}

fn main() {
    let mut agent = Agent::default();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let words: Vec<&str> = line.split(' ').collect();
        let number = |at: usize| words[at].parse::<i32>().unwrap();
        if let "turn" | "news" = words[0] {
            agent.hear(words[1], number(2), (number(3), number(4)));
        }
        match words[0] {
            "board" => (agent.width, agent.height) = (number(1), number(2)),
            "seed" => agent.random = number(1) as u64,
            "start" => println!("ready Starter"),
            "game" => {
                agent.new_game();
                println!("fleet random"); // or X Y DIRECTION for each ship: "fleet 0 0 up ..."
            }
            "turn" => {
                let (x, y) = agent.next_shot();
                println!("fire {x} {y}");
            }
            "news" | "end" => println!("ok"),
            _ => {}
        }
    }
}
