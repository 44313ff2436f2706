package org.shardscope.app.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;

/** Answers as the test has said, and records what was asked. Until told otherwise it declines and cancels. */
public final class ScriptedDialogs implements Dialogs {
    private final List<Question> questions = new CopyOnWriteArrayList<>();
    private final List<String> errors = new CopyOnWriteArrayList<>();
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
