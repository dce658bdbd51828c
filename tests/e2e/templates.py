"""Inputs that several tests share."""

import json

VALID = """\
Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      DelaySeconds: 5
"""

MISSPELT = VALID.replace("DelaySeconds", "DelaySecond")

MARKUP = "<!channel> <img src=x onerror=alert(1)> </Message> ]]> &amp; \n::error::x \x1b[31m\x00"

# Its findings quote MARKUP, which is a logical id, a property's name and a reference.
HOSTILE = json.dumps(
    {
        "Resources": {
            MARKUP: {"Type": "AWS::SQS::Queue"},
            "Jobs": {"Type": "AWS::SQS::Queue", "Properties": {MARKUP: 1, "QueueName": {"Ref": f"x{MARKUP}"}}},
        }
    },
    indent=2,
)
