"""Root's half of approving grants: run one action of the grants service as uid 0."""

import json
import sys

from yantrik.errors import YantrikError
from yantrik.host.paths import locate
from yantrik.surface.client import Client
from yantrik.surface.wire import Json


def ask_grants(action: str, /, **args: object) -> Json:
    hint = "See: systemctl status yantrik-grants"
    with Client(locate().socket("grants"), timeout=120, hint=hint) as grants:
        return grants.act(action, **args)


if __name__ == "__main__":
    try:
        reply: Json = {"result": ask_grants(sys.argv[1], **json.loads(sys.argv[2]))}
    except YantrikError as error:
        reply = {"error": str(error), "exit_code": error.exit_code}
    print(json.dumps(reply))
