"""Settings for Django's own tests. On a gateway, each table is sharded by its primary key as Django creates it."""

import json
import os

import pymysql

pymysql.install_as_MySQLdb()

from django.db.backends.mysql.schema import DatabaseSchemaEditor  # It needs the driver.

with open(os.environ["SHARDSCOPE_ENDPOINTS"]) as file:
    ENDPOINTS = json.load(file)

DATABASES = {
    alias: {
        "ENGINE": "django.db.backends.mysql",
        "TEST": {"NAME": "test_" + alias},
        **{name.upper(): value for name, value in ENDPOINTS["mysql"].items()},
    }
    for alias in ("default", "other")
}
SECRET_KEY = "for tests only"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
USE_TZ = False

create_model = DatabaseSchemaEditor.create_model


def create_sharded_model(editor, model):
    create_model(editor, model)
    table, key = model._meta.db_table, model._meta.pk_fields[0]
    vindex = "unicode_loose_xxhash" if "char" in key.db_type(editor.connection) else "xxhash"
    with editor.connection.cursor() as cursor:
        cursor.execute("SHOW VSCHEMA TABLES")
        if (table,) not in cursor.fetchall():
            cursor.execute(f"ALTER VSCHEMA ON `{table}` ADD VINDEX {vindex} (`{key.column}`) USING {vindex}")


if "vtctld" in ENDPOINTS:
    DatabaseSchemaEditor.create_model = create_sharded_model
