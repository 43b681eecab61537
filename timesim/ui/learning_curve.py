"""How a bot's play improved as it trained."""

from base64 import b64encode
from html import escape

from matplotlib.ticker import FuncFormatter, MaxNLocator

from timesim.bots.weights import Record
from timesim.language import numeral, say
from timesim.ui import style
from timesim.ui.style import Picture


def draw(record: Record) -> Picture:
    trained = [trial.trained for trial in record.curve]
    rate, low, high = (
        [100 * getattr(trial, name) for trial in record.curve]
        for name in ("win_rate", "low", "high")
    )
    with style.picture(6.4, 3.8, say("Has the bot learned to beat greedy?")) as figure:
        axes, colour = figure.subplots(), style.colour(1)
        axes.fill_between(trained, low, high, color=colour, alpha=0.18, lw=0)
        axes.vlines(trained, low, high, color=colour, alpha=0.5, lw=1)
        label = say("its wins, with the range that chance allows")
        axes.plot(trained, rate, "o-", color=colour, label=label, clip_on=False)
        even = say("as good as greedy")
        axes.axhline(100 / record.players, color=style.QUIET, ls="--", lw=1, label=even)
        axes.set(xlabel=say("Games of training"), ylabel=say("Wins in 100 games"), ylim=(0, 100))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda games, _: numeral(int(games))))
        axes.grid(axis="y")
        style.legend_below(figure, axes)
    return figure


def cell(record: Record, verdict: str) -> str:
    """The verdict above the curve, for a notebook."""
    picture, about = b64encode(draw(record).png()).decode(), escape(say("The learning curve"))
    return f'<p>{escape(verdict)}</p><img alt="{about}" src="data:image/png;base64,{picture}">'
