package org.shardscope.app.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.Proposal;

/** Answers as the test has said, and records what was asked. Until told otherwise it declines and cancels. */
public final class ScriptedDialogs implements Dialogs {
    private final List<Question> questions = new CopyOnWriteArrayList<>();
    private final List<String> errors = new CopyOnWriteArrayList<>();
    private final List<Proposal> forms = new CopyOnWriteArrayList<>();
    private volatile Optional<Dialogs> window = Optional.empty();
    private volatile boolean agrees;
    private volatile Optional<Path> file = Optional.empty();

    public void answer(boolean yes) {
        agrees = yes;
    }

    /** The answer to every file and folder chooser. */
    public void choose(Path path) {
        file = Optional.of(path);
    }

    public List<Question> questions() {
        return questions;
    }

    /** Each as "title: reason". */
    public List<String> errors() {
        return errors;
    }

    @Override
    public boolean confirm(Question question) {
        boolean answer = agrees;
        questions.add(question);
        return answer;
    }

    /** Has the proposals that have fields shown for real, to be filled in. */
    public void showFormsIn(Dialogs real) {
        window = Optional.of(real);
    }

    /** The proposals that have fields, which the script does not answer. */
    public List<Proposal> forms() {
        return forms;
    }

    /** A form counts as a question once it goes ahead. With no fields, a failed check counts as an error. */
    @Override
    public void propose(Proposal proposal) {
        if (!proposal.form().fields().isEmpty()) {
            forms.add(proposal);
            proposal.stateProperty().subscribe((before, now) -> {
                if (before.phase() == Proposal.Phase.READY && now.phase() == Proposal.Phase.RUNNING) {
                    questions.add(question(proposal));
                }
            });
            window.ifPresent(real -> real.propose(proposal));
            return;
        }
        AtomicBoolean answered = new AtomicBoolean();
        proposal.stateProperty().subscribe(state -> {
            if (state.phase() != Proposal.Phase.CHECKING && !answered.getAndSet(true)) {
                if (state.phase() != Proposal.Phase.READY) {
                    errors.add(proposal.form().title() + ": " + state.problem());
                } else if (confirm(question(proposal))) {
                    proposal.proceed(proposal.nameToType().orElse(""));
                }
                proposal.dismiss();
            }
        });
    }

    private static Question question(Proposal proposal) {
        Proposal.Preview preview = proposal.stateProperty().get().preview();
        String detail = Stream.of(
                        List.of(preview.consequence()),
                        preview.warnings(),
                        List.of(preview.details(), proposal.target()))
                .flatMap(List::stream)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
        return new Question(proposal.form().title(), detail, preview.verb(), proposal.nameToType());
    }

    @Override
    public void error(String title, Throwable failure) {
        errors.add(title + ": " + Words.reason(failure));
    }

    @Override
    public Optional<Path> openFile(String title, String... extensions) {
        return file;
    }

    @Override
    public Optional<Path> saveFile(String title, String suggestedName) {
        return file;
    }

    @Override
    public Optional<Path> chooseFolder(String title) {
        return file;
    }
}
