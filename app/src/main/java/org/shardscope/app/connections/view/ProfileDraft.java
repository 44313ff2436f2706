package org.shardscope.app.connections.view;

import java.util.List;
import java.util.Map;
import javafx.beans.Observable;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.secret.Secret;

/** A profile while it is edited. */
sealed interface ProfileDraft permits LocalDraft, RemoteDraft {
    static ProfileDraft of(Profile profile) {
        return switch (profile) {
            case LocalProfile local -> new LocalDraft(local);
            case RemoteProfile remote -> new RemoteDraft(remote);
        };
    }

    /** As it stands, unchecked. */
    Profile profile();

    /** Those that the user has given since the form opened. */
    Map<Secret, String> secrets();

    List<Observable> fields();
}
