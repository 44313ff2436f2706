package org.shardscope.app.incidents.view;

import java.util.Optional;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.incidents.SessionKill;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.ClusterException;

/** Ends a session through the dialog of all actions, which says so if it cannot be done. */
record SessionKiller(IncidentSource.Live live, Actions actions) {
    void propose(SeenSession seen) {
        SessionKill kill = live.recorder().kill(seen);
        Action action = kill.action();
        if (live.context().connection().readOnly()) {
            actions.perform(action, _ -> {});
            return;
        }
        actions.proposeChecked(
                new FormModel(action.title() + "?", action.verb()),
                () -> () -> {
                    Optional<String> refusal = kill.whyNot();
                    if (refusal.isPresent()) {
                        throw new ClusterException(refusal.get());
                    }
                    return action;
                },
                _ -> {});
    }
}
