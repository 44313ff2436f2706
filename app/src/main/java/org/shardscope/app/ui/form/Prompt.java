package org.shardscope.app.ui.form;

import java.util.List;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;

/** A form that only asks. Its dialog closes when the user goes ahead, and the caller does the rest. */
public final class Prompt implements Proposal {
    /** What the entries would do, and how to do it. */
    public record Answer(Proposal.Preview preview, Runnable action) {}

    @FunctionalInterface
    public interface Reading {
        Answer read() throws InvalidEntry;
    }

    private final FormModel form;
    private final Reading reading;
    private final String target;
    private final Optional<String> nameToType;
    private final ReadOnlyObjectWrapper<Proposal.State> state = new ReadOnlyObjectWrapper<>();
    private Optional<Answer> answer = Optional.empty();

    public Prompt(FormModel form, Reading reading) {
        this(form, reading, "", Optional.empty());
    }

    public Prompt(FormModel form, Reading reading, String target, Optional<String> nameToType) {
        this.form = form;
        this.reading = reading;
        this.target = target;
        this.nameToType = nameToType;
        form.fields().forEach(field -> field.valueProperty().subscribe((_, _) -> refresh()));
        refresh();
    }

    @Override
    public void refresh() {
        try {
            answer = Optional.of(reading.read());
            state.set(new Proposal.State(Proposal.Phase.READY, answer.get().preview(), "", "", "", ""));
        } catch (InvalidEntry e) {
            answer = Optional.empty();
            Proposal.Preview blank = new Proposal.Preview(form.verb(), form.hint(), List.of(), "");
            state.set(new Proposal.State(
                    Proposal.Phase.INCOMPLETE, blank, String.valueOf(e.getMessage()), e.fieldId(), "", ""));
        }
    }

    @Override
    public void proceed(String typedName) {
        answer.filter(_ -> nameToType.stream().allMatch(typedName.strip()::equals))
                .ifPresent(ready -> {
                    answer = Optional.empty();
                    state.set(new Proposal.State(Proposal.Phase.DONE, ready.preview(), "", "", "", ""));
                    ready.action().run();
                });
    }

    @Override
    public void dismiss() {
        answer = Optional.empty();
    }

    @Override
    public FormModel form() {
        return form;
    }

    @Override
    public ReadOnlyObjectProperty<Proposal.State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    @Override
    public String target() {
        return target;
    }

    @Override
    public Optional<String> nameToType() {
        return nameToType;
    }
}
