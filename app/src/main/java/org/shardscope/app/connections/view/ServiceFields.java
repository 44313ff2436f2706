package org.shardscope.app.connections.view;

import java.util.List;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.TlsSettings;
import org.shardscope.client.net.Tls;

/** A {@link ServiceSettings} while it is edited. */
final class ServiceFields {
    final StringProperty address;
    final StringProperty user;
    final StringProperty password = new SimpleStringProperty("");
    final BooleanProperty noPassword;
    final ObjectProperty<Tls.Mode> mode;
    final StringProperty authorities;
    final StringProperty serverName;
    final StringProperty certificate;
    final StringProperty key;

    ServiceFields(ServiceSettings service) {
        address = new SimpleStringProperty(service.address());
        user = new SimpleStringProperty(service.user());
        noPassword = new SimpleBooleanProperty(service.noPassword());
        mode = new SimpleObjectProperty<>(service.tls().mode());
        authorities = new SimpleStringProperty(service.tls().authorities());
        serverName = new SimpleStringProperty(service.tls().serverName());
        certificate = new SimpleStringProperty(service.tls().certificate());
        key = new SimpleStringProperty(service.tls().key());
    }

    List<Observable> all() {
        return List.of(address, user, password, noPassword, mode, authorities, serverName, certificate, key);
    }

    ServiceSettings toService() {
        return new ServiceSettings(
                text(address),
                text(user),
                noPassword.get(),
                new TlsSettings(mode.get(), text(authorities), text(serverName), text(certificate), text(key)));
    }

    static String text(StringProperty field) {
        return field.getValueSafe().strip();
    }

    static String wording(Tls.Mode mode) {
        return switch (mode) {
            case VERIFIED -> "TLS, verifying the server";
            case UNVERIFIED -> "TLS, without verifying";
            case IF_OFFERED -> "TLS if offered";
            case OFF -> "None";
        };
    }
}
