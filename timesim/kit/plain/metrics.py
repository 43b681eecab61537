"""What studies measure of a kit game: how often each verb is played, and each source of score."""

from timesim.engine.batch import Array, Ints
from timesim.formats.card_tables import word
from timesim.kit import names, plan
from timesim.kit.engine import KitEngine
from timesim.kit.game import Game
from timesim.kit.plain.view import source_name
from timesim.lab.run.measuring import Watcher
from timesim.lab.vocabulary import Steps, Term, Vocabulary
from timesim.language import say


class PlainVocabulary(Vocabulary):
    engine: KitEngine

    def sources(self) -> dict[str, str]:
        return {f"points_{source}": source_name(source) for source in self.engine.sources}

    def part_title(self, path: Steps) -> str | None:
        plan = self.engine.plan
        for axis, name in plan.table_names.items():
            if len(path) == 3 and path[0] == name:
                table, (card, column) = plan.tables[axis], (word(str(step)) for step in path[1:])
                title = next((each for each in table.names if word(each) == card), card)
                return f"{title} ({table.heading(column) or column})"
        return None

    def own_metrics(self) -> dict[str, Term]:
        meaning = say("This part of a player's final score, on average.")
        return {
            metric: Term(say("{unit} from {source}", unit=self.unit, source=source), meaning)
            for metric, source in self.sources().items()
        }


class PlainWatcher(Watcher):
    vocabulary = PlainVocabulary

    @staticmethod
    def verb_of(move: Ints) -> Ints:
        verbs: Ints = plan.verb_of(move)
        return verbs

    def sources(self) -> dict[str, Array]:
        return {f"points_{source}": paid for source, paid in names.by_source(self.state).items()}


def watcher_of(game: type[Game]) -> type[Watcher]:
    actions = {verb.name: number for number, verb in enumerate(plan.verbs_of(game))}
    about = {"actions": actions, "first_rule": next(iter(game.Rules.parameters()))}
    return type(f"{game.__name__}Watcher", (PlainWatcher,), about)
