package org.shardscope.app.ui.form;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The heading, fields and button of an action's dialog. It outlives the dialog, so showing it again keeps its entries. */
public final class FormModel {
    private final String title;
    private final String verb;
    private final List<FormField<?>> fields = new ArrayList<>();
    private Supplier<String> hint = () -> "";
    private boolean harmless;

    /** {@code verb} labels the button until the entries make an action, which has its own. */
    public FormModel(String title, String verb) {
        this.title = title;
        this.verb = verb;
    }

    public FormField.Text text(String id, String label, String initial) {
        return text(id, label, initial, "");
    }

    public FormField.Text text(String id, String label, String initial, String prompt) {
        return add(new FormField.Text(id, label, initial, prompt, false));
    }

    public FormField.Text sql(String id, String label, String prompt) {
        return add(new FormField.Text(id, label, "", prompt, true));
    }

    /** The first is chosen. */
    public <C> FormField.Choice<C> choice(String id, String label, List<C> choices, Function<C, String> wording) {
        FormField.Choice<C> choice = add(new FormField.Choice<>(id, label, wording));
        choice.offer(choices);
        return choice;
    }

    public FormField.Several several(String id, String label, List<String> choices) {
        FormField.Several several = add(new FormField.Several(id, label));
        several.offer(choices);
        return several;
    }

    public FormField.Mapping mapping(String id, String label) {
        return add(new FormField.Mapping(id, label));
    }

    public FormField.Check check(String id, String label, boolean initial) {
        return add(new FormField.Check(id, label, initial));
    }

    private <F extends FormField<?>> F add(F field) {
        fields.add(field);
        return field;
    }

    /** A paragraph that stands in the consequence's place until the entries make an action. */
    public void explain(Supplier<String> text) {
        hint = text;
    }

    /** Lets Enter go ahead, and takes the red off the button. */
    public FormModel harmless() {
        harmless = true;
        return this;
    }

    public boolean isHarmless() {
        return harmless;
    }

    public String title() {
        return title;
    }

    public String verb() {
        return verb;
    }

    public String hint() {
        return hint.get();
    }

    public List<FormField<?>> fields() {
        return List.copyOf(fields);
    }
}
