"""What the lessons are about, which texts they follow, and the symbols that they share."""

from ridge_explorer.state.session import Session
from ridge_explorer.ui.learn.lesson import Lesson, scrolling
from ridge_explorer.ui.parts import box, grid, toolbar
from ridge_explorer.ui.wiring import button

_PROBLEM = """
<h1>Many inputs, few directions</h1>
<p>A simulation with 18 inputs cannot be explored on a grid: three values of each would take
387 million runs. Often, though, its output depends mostly on a few weighted sums of the inputs.
These lessons show how to find those sums, how far to trust them, and when the method fails.</p>
<p>You need to know what a gradient, a mean and an eigenvector are. Read each lesson on the left,
scrolling to its end, and answer its question with the controls under the text.</p>
<p>The page's address holds every control, so you can bookmark a view or send it to someone.</p>
"""
_SOURCES = """
<h1>The two texts</h1>
<p><b>The paper</b> is Paul G. Constantine, Armin Eftekhari, Jeffrey Hokanson and Rachel A. Ward,
<i>A near-stationary subspace for ridge approximation</i>, a preprint submitted to Computer Methods
in Applied Mechanics and Engineering. It shows that the directions found from gradients are usually
a good place to start a fit. Lessons 1, 2, 5, 6 and 7 follow it.</p>
<p><b>The talk</b> is Paul Constantine, <i>Computing Active Subspaces</i>, Joint Mathematics
Meetings, San Antonio, 11 January 2015. It asks how many gradients those directions take, and how
exact they must be. Lessons 3, 4 and 8 follow it.</p>
<p>Lesson 9 shows why physics so often has such directions.</p>
<p>You need neither text at hand. An equation has the number that it has in the paper.</p>
"""
_SYMBOLS = r"""
<h1>Words and symbols</h1>
<ul>
<li>A <b>run</b> is one evaluation of the output $f$ at a vector $x$ of $m$ inputs.</li>
<li>$\mathbb{E}[\,\cdot\,]$ is the mean over random inputs, and $\|v\|$ is the length of a vector
$v$. <b>Gaussian</b> inputs are independent, with mean 0 and variance 1.</li>
<li>The <b>gradient</b> $\nabla f$ is the column of the slopes of $f$ along the $m$ inputs. It gives
the matrix $$C = \mathbb{E}[\nabla f \, \nabla f^{T}] \tag{22}$$</li>
<li>The <b>eigenvalues</b> of $C$ are $\lambda_1 \ge \cdots \ge \lambda_m$. Each is the mean squared
slope of $f$ along its eigenvector.</li>
<li>The <b>active subspace</b> of dimension $n$ is spanned by the first $n$ eigenvectors.</li>
<li>A <b>shadow plot</b> shows the output of each run against its coordinate along a direction.</li>
</ul>
"""


class IntroductionLesson(Lesson):
    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, key)
        begin = button(
            "Begin with lesson 1", lambda: setattr(session, "lesson", "ridge"), variant="contained"
        )
        first = box(scrolling(_PROBLEM, toolbar(begin)))
        others = (box(scrolling(words)) for words in (_SOURCES, _SYMBOLS))
        self.layout = grid(first, *others, columns="1fr 1fr 1fr")
