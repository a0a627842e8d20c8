//! The moves of an erased game, as the iterator that `ZeroSumGame::moves` must return.

use std::{
    cell::Cell,
    future::poll_fn,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use super::{AnyMove, AnyState, Erased};

/// [`Erased::iter_moves`], lazily, for two unrelated lifetimes.
///
/// The boxed iterator lives for their intersection, which a return type cannot name. The locals of
/// an `async` block are no part of its type, so the block holds the iterator and serves as a
/// generator: each poll yields one move.
pub fn iter_moves(rules: &dyn Erased, state: &AnyState) -> impl Iterator<Item = AnyMove> {
    let receiver = Rc::new(Cell::new(None));
    let sender = receiver.clone();
    let mut generator = Box::pin(async move {
        let mut moves = rules.iter_moves(state).fuse();
        poll_fn(|_| {
            sender.set(moves.next());
            Poll::<()>::Pending
        })
        .await;
    });
    std::iter::from_fn(move || {
        _ = generator.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        receiver.take()
    })
}
