package org.shardscope.app.workbench.guard;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.Proposal;

/** The question before a direct ALTER, with the choice to run it online. The tab does the running, so it only answers. */
final class OnlineOffer implements Proposal {
    private final Question question;
    private final FormModel form;
    private final FormField.Choice<Consent> how;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>();
    private final CompletableFuture<Consent> answer;

    OnlineOffer(Question question, CompletableFuture<Consent> answer) {
        this.answer = answer;
        this.question = question;
        form = new FormModel(question.title(), question.action());
        how = form.choice(
                "alter-how",
                "Run it",
                List.of(Consent.ONLINE, Consent.AS_WRITTEN),
                choice -> choice == Consent.ONLINE ? "Online, as a migration" : "Directly");
        how.onChoice(_ -> refresh());
    }

    @Override
    public void refresh() {
        show(Phase.READY);
    }

    private void show(Phase phase) {
        boolean online = how.get().equals(Optional.of(Consent.ONLINE));
        String statements = question.detail().substring(0, lastParagraph());
        Preview preview = online
                ? new Preview(
                        "Run online",
                        "The cluster builds a copy of the table while it stays in use, and then swaps the two. You get the migration's id at once, and the Schema screen follows it.",
                        List.of(),
                        statements)
                : new Preview(
                        "Run directly",
                        "The servers change the table now, and this tab waits for them.",
                        List.of(),
                        statements);
        state.set(new State(phase, preview, "", "", "", ""));
    }

    @Override
    public void proceed(String typedName) {
        if (nameToType().stream().allMatch(typedName.strip()::equals)) {
            answer.complete(how.get().orElseThrow());
            show(Phase.DONE);
        }
    }

    @Override
    public void dismiss() {
        answer.complete(Consent.DECLINED);
    }

    @Override
    public FormModel form() {
        return form;
    }

    @Override
    public ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    @Override
    public String target() {
        return question.detail().substring(lastParagraph()).strip();
    }

    /** Where the question names its connection. */
    private int lastParagraph() {
        return question.detail().lastIndexOf("\n\n");
    }

    @Override
    public Optional<String> nameToType() {
        return question.typedName();
    }
}
