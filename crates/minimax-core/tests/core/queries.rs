//! Questions to a solution.

use minimax_core::{Engine, Error, Judgement, Line, Memoized, Player, Transition, general_engines};

use crate::games::{Graph, Heap, Rules, add_layout};

#[test]
fn a_query_reuses_what_is_solved() {
    let game = Heap { stones: 100, max_take: 3 };
    for engine in general_engines(&game).into_iter().filter(|engine| engine.name() != "alpha-beta")
    {
        let mut solution = engine.solve(&game).unwrap();
        assert_eq!([solution.value_at(&40), solution.value_at(&103)], [Ok(-1), Ok(1)]);
        assert_eq!(solution.stats().states, 104, "{}", engine.name());
    }
}

#[test]
fn a_position_outside_the_layout_is_answered_too() {
    let game = add_layout(Heap { stones: 10, max_take: 3 }, 1, 3);
    for engine in general_engines(&game) {
        let mut solution = engine.solve(&game).unwrap();
        assert_eq!(solution.best_moves_at(&502), Ok(vec![2]));
        assert_eq!(solution.value_at(&8), Ok(-1));
    }
}

#[test]
fn lists_and_lines_stop_at_their_limit() {
    let game = Heap { stones: 12, max_take: 3 };
    let mut solution = Memoized::default().solve(&game).unwrap();
    assert_eq!(solution.first_best_moves(&12, 2), Ok(vec![1, 2]));
    assert_eq!(solution.first_move_values(&6, 2), Ok(vec![(1, -1), (2, 1)]));
    let mut line = Line::new(&game, 12).unwrap();
    line.play(&game, 2).unwrap();
    solution.extend(&mut line, 2).unwrap();
    assert!(line.moves().eq(&[2, 2, 1]));
    assert_eq!((line.end(), line.mover(), line.payoff()), (&7, Player::Second, None));
}

#[test]
fn judging_says_what_each_move_lost_and_what_was_better() {
    let to = |node, gain| Transition::to(node).gaining(gain);
    let game = Graph::new(
        vec![
            vec![],
            vec![to(0, 1), to(0, 4)],
            vec![to(0, 0), to(1, 9).again_if(true)],
            vec![to(2, 2), to(1, 3)],
        ],
        0,
    );
    let mut solution = Memoized::default().solve(&game).unwrap();
    let expected = [
        Judgement { player: Player::First, mv: 0, value: -11, loss: 10, better: Some(1), after: 2 },
        Judgement { player: Player::Second, mv: 1, value: 13, loss: 0, better: None, after: 1 },
        Judgement { player: Player::Second, mv: 0, value: 1, loss: 3, better: Some(1), after: 0 },
    ];
    assert_eq!(solution.judge(&[0, 1, 0]).unwrap(), expected);
    assert_eq!(expected[0].to_string(), "First plays 0: loses 10; 1 was better");
    let line = "1. First plays 1 and gains 9\n2. First plays 1 and gains 4\nFirst has 13 and Second 0; the ending is worth 0 to First";
    assert_eq!(solution.line_at(&2).unwrap().to_string(), line);
    assert_eq!(
        solution.judge(&[0, 2]),
        Err(Error::IllegalMove { turn: 2, state: "2".into(), mv: "2".into() })
    );
}

#[test]
fn the_graph_marks_best_moves_and_states_that_are_cut_off() {
    let game = Heap { stones: 4, max_take: 2 };
    let expected = r#"digraph game {
  node [shape=box];
  0 [label="4\nvalue 1"];
  0 -> 1 [label="1", style=bold, penwidth=2.5];
  0 -> 2 [label="2", color=gray55];
  1 [label="3\nvalue -1", style=dashed];
  1 -> 2 [label="1", style=bold, penwidth=2.5];
  2 [label="2\nvalue 1", style=dashed];
}
"#;
    assert_eq!(Memoized::default().solve(&game).unwrap().dot(3).unwrap(), expected);
}

#[test]
fn text_in_the_graph_stays_text() {
    let game = Rules((), |_: &()| Vec::new());
    let text = |_: &()| "\"]; a -> b; \\N &lt;\r\n".to_owned();
    let dot =
        Memoized::default().solve(&game).unwrap().dot_with(1, text, |_| String::new()).unwrap();
    assert!(dot.contains(r#"[label="\"]; a -> b; \\N &amp;lt; \n\nvalue -1"];"#), "{dot}");
}
