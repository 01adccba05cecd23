use miniboss::*;

#[derive(Clone, Debug)]
struct Mender;

impl<R: Rules> Controller<R> for Mender {
    fn turn_end(&mut self, ctx: &mut Ctx<R>) -> impl Ran {
        ctx.heal(ctx.id(), 5)
    }
}

fn main() {}
