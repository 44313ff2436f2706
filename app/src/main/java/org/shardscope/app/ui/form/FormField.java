package org.shardscope.app.ui.form;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** One entry of a {@link FormModel}. Its id becomes its control's. */
public abstract sealed class FormField<T> {
    private final String id;
    private final String label;
    private final ObjectProperty<T> value;
    private final BooleanProperty shown = new SimpleBooleanProperty(true);

    private FormField(String id, String label, T initial) {
        this.id = id;
        this.label = label;
        value = new SimpleObjectProperty<>(initial);
    }

    public String id() {
        return id;
    }

    public String label() {
        return label;
    }

    public T get() {
        return value.get();
    }

    public void set(T newValue) {
        value.set(newValue);
    }

    public ObjectProperty<T> valueProperty() {
        return value;
    }

    /** Bind it to hide a field while it does not apply. */
    public BooleanProperty shownProperty() {
        return shown;
    }

    /** Refuses the entries, and marks this field, unless the condition holds. */
    public void require(boolean condition, String reason) throws InvalidEntry {
        if (!condition) {
            throw new InvalidEntry(reason, reason.isEmpty() ? "" : id);
        }
    }

    public static final class Text extends FormField<String> {
        private final String prompt;
        private final boolean isSql;

        Text(String id, String label, String initial, String prompt, boolean isSql) {
            super(id, label, initial);
            this.prompt = prompt;
            this.isSql = isSql;
        }

        public String prompt() {
            return prompt;
        }

        public boolean isSql() {
            return isSql;
        }

        /** The text, if it can name a keyspace, a workflow or a vindex. */
        public String name() throws InvalidEntry {
            String name = get().strip();
            require(!name.isEmpty(), "");
            require(name.matches("[A-Za-z0-9_]{1,56}"), "A name has up to 56 letters, digits and underscores.");
            return name;
        }

        public int number(int least, int most) throws InvalidEntry {
            Integer entered = com.google.common.primitives.Ints.tryParse(get().strip());
            int number = entered == null ? least - 1 : entered;
            require(number >= least && number <= most, "%s must be from %d to %d.".formatted(label(), least, most));
            return number;
        }
    }

    public static final class Check extends FormField<Boolean> {
        Check(String id, String label, boolean initial) {
            super(id, label, initial);
        }
    }

    /** One of a list. It is empty only while the list is. */
    public static final class Choice<C> extends FormField<Optional<C>> {
        private final ObservableList<C> choices = FXCollections.observableArrayList();
        private final Function<C, String> wording;

        Choice(String id, String label, Function<C, String> wording) {
            super(id, label, Optional.empty());
            this.wording = wording;
        }

        public ObservableList<C> choices() {
            return choices;
        }

        public String wordsFor(C choice) {
            return wording.apply(choice);
        }

        /** Replaces the choices, and chooses the first unless the chosen one is among them. */
        public void offer(List<C> offered) {
            Optional<C> next = get().filter(offered::contains).or(offered.stream()::findFirst);
            choices.setAll(offered);
            set(next);
        }

        public void choose(C choice) {
            set(Optional.of(choice));
        }

        public C chosen() throws InvalidEntry {
            return get().orElseThrow(() -> new InvalidEntry(""));
        }

        public ObservableValue<Boolean> is(C choice) {
            return valueProperty().isEqualTo(Optional.of(choice));
        }

        /** Calls back now and after each change, whenever something is chosen. */
        public void onChoice(Consumer<C> listener) {
            valueProperty().subscribe(choice -> choice.ifPresent(listener));
        }
    }

    /** Where each of some sources goes. Its value holds only what the user chose, with an empty name to skip one. */
    public static final class Mapping extends FormField<Map<String, String>> {
        /** {@code target} is empty while nothing is chosen or suggested, and {@code values} are a preview. */
        public record Line(String source, List<String> choices, Optional<String> target, String values) {}

        private final ObjectProperty<List<Line>> lines = new SimpleObjectProperty<>(List.of());

        Mapping(String id, String label) {
            super(id, label, Map.of());
        }

        public ObjectProperty<List<Line>> linesProperty() {
            return lines;
        }

        public void assign(String source, String target) {
            Map<String, String> next = new HashMap<>(get());
            next.put(source, target);
            set(Map.copyOf(next));
        }
    }

    /** Any number of a list's names, in the list's order. */
    public static final class Several extends FormField<List<String>> {
        private final ObservableList<String> choices = FXCollections.observableArrayList();

        Several(String id, String label) {
            super(id, label, List.of());
        }

        public ObservableList<String> choices() {
            return choices;
        }

        /** Replaces the choices, and chooses none. */
        public void offer(List<String> offered) {
            set(List.of());
            choices.setAll(offered);
        }
    }
}
