"""Takes secrets out of everything that is stored, printed or sent to a model."""

from reviewer.redaction.known import TYPED, Secret, environment_secrets
from reviewer.redaction.names import is_secret_name
from reviewer.redaction.redactor import Kept, Redactor, redact

__all__ = ["TYPED", "Kept", "Redactor", "Secret", "environment_secrets", "is_secret_name", "redact"]
