"""Three jobs, 10 rounds. Truth: 'mine' (d6+3) is always right; 'farm' and 'fish' (d6) are never.
With split=True each job is its own source of score, otherwise all pay into one purse."""

from timesim import kit


class Rules(kit.Rules):
    split: bool = kit.switch(False, "Score by job.")


class Jobs(kit.Game):
    name, title = "jobs", "Three jobs"
    Rules = Rules
    pay = kit.part("Pay", "job", "player", limits=(0, 1000))

    def axes(self):
        return {"job": ["farm", "fish", "mine"]}

    @kit.verb("{who} goes to {job}.")
    def work(self, job):
        self.pay[job, *self.mover] += self.random(6) + 1 + 3 * (job == 2)

    def after_move(self):
        self.over = self.round > 10

    def scoring(self):
        if self.rules.split:
            return dict(zip(["farm", "fish", "mine"], self.pay, strict=True))
        return {"coins": self.pay.sum(0)}
