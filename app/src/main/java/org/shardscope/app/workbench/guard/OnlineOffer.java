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
        Preview preview = online
                ? new Preview(
                        "Run online",
                        "The cluster builds a copy of the table while it stays in use, and then swaps the two. You get the migration's id at once, and the Schema screen follows it.\n\n"
                                + question.detail(),
                        List.of(),
                        "")
                : new Preview("Run directly", question.detail(), List.of(), "");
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

    /** The question names the connection. */
    @Override
    public String target() {
        return "";
    }

    @Override
    public Optional<String> nameToType() {
        return question.typedName();
    }
}
