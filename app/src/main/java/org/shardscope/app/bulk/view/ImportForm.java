package org.shardscope.app.bulk.view;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.bulk.load.Doubt;
import org.shardscope.app.bulk.load.FileImport;
import org.shardscope.app.bulk.load.ImportCheck;
import org.shardscope.app.bulk.load.ImportOptions;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.support.JobControl;

/** The form of one file's import. It previews the first rows after each change, and asks what they leave open. */
final class ImportForm {
    private static final List<Charset> ENCODINGS = Stream.of(
                    "UTF-8",
                    "windows-1252",
                    "windows-1250",
                    "windows-1251",
                    "ISO-8859-1",
                    "windows-31j",
                    "GBK",
                    "Big5",
                    "EUC-KR")
            .filter(Charset::isSupported)
            .map(Charset::forName)
            .toList();

    private final FileImport work;
    private final Executor foreground;
    private final FormModel form;
    private final FormField.Mapping mapping;
    private final Map<Doubt, FormField.Choice<Optional<Boolean>>> questions = new EnumMap<>(Doubt.class);
    private final FormField.Choice<Charset> encoding;
    private final FormField.Text skip;

    ImportForm(FileImport work, Executor foreground) {
        this.work = work;
        this.foreground = foreground;
        form = new FormModel(work.title() + " from " + work.file().getFileName(), "Import");
        mapping = form.mapping("import-columns", "In the file");
        for (Doubt doubt : Doubt.values()) {
            FormField.Choice<Optional<Boolean>> question = form.choice(
                    "import-" + doubt.name().toLowerCase(Locale.ROOT),
                    doubt.label(),
                    List.of(Optional.empty(), Optional.of(true), Optional.of(false)),
                    answer -> answer.map(doubt::meaning).orElse("Choose"));
            question.shownProperty().set(false);
            questions.put(doubt, question);
        }
        encoding = form.choice("import-encoding", "Encoding", ENCODINGS, Charset::name);
        skip = form.text("import-skip", "Rows to skip", "0");
    }

    void show(Actions actions) {
        actions.proposeChecked(
                form,
                () -> {
                    ImportOptions options = options();
                    return () -> action(options);
                },
                this::ended);
    }

    private ImportOptions options() throws InvalidEntry {
        Map<Doubt, Boolean> answers = new EnumMap<>(Doubt.class);
        questions.forEach((doubt, question) ->
                question.get().flatMap(answer -> answer).ifPresent(answer -> answers.put(doubt, answer)));
        return new ImportOptions(encoding.chosen(), mapping.get(), answers, skip.number(0, Integer.MAX_VALUE));
    }

    private Action action(ImportOptions options) throws IOException, InvalidEntry {
        ImportCheck preview = work.preview(options);
        List<FormField.Mapping.Line> lines = preview.columns().stream()
                .map(column -> new FormField.Mapping.Line(
                        column.name(), work.columns(), column.target(), String.join(", ", column.firstValues())))
                .toList();
        foreground.execute(() -> mapping.linesProperty().set(lines));
        if (!preview.passed()) {
            throw new InvalidEntry(obstacles(preview));
        }
        JobControl control = new JobControl();
        String rows = preview.whole()
                ? "It adds " + Words.count(preview.rows(), "row") + " from "
                        + work.file().getFileName() + "."
                : "The first " + Words.count(preview.rows(), "row") + " of "
                        + work.file().getFileName() + " fit. It checks all the others before it writes any.";
        return new Action(
                        work.title(),
                        rows + " They go in short transactions, so those that are loaded stay if it stops."
                                + (options.skip() == 0
                                        ? ""
                                        : " It skips the first " + Words.count(options.skip(), "row") + "."),
                        "Import",
                        steps -> work.run(options, control, steps, this::obstacles))
                .withWarnings(Stream.concat(preview.notes().stream(), work.unthrottled().stream())
                        .toList())
                .withJob(control);
    }

    private String obstacles(ImportCheck check) {
        foreground.execute(() -> questions.forEach((doubt, question) -> {
            if (check.doubts().containsKey(doubt)) {
                question.shownProperty().set(true);
            }
        }));
        return check.obstacles(doubt -> "Choose one under “" + doubt.label() + "”.");
    }

    /** The form, opened again, must not load a row twice. Where that is not known, the user has to say. */
    private void ended(Outcome outcome) {
        if (outcome.kind() == Outcome.Kind.UNKNOWN) {
            skip.set("");
        } else if (outcome.kind() != Outcome.Kind.REFUSED) {
            skip.set(Long.toString(Long.parseLong(skip.get().strip()) + work.loaded()));
        }
    }
}
