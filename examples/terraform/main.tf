provider "aws" {
  region = "eu-west-1"
}

variable "stage" {
  type = string
}

variable "teams" {
  type    = list(string)
  default = ["orders", "billing"]
}

resource "aws_cloudformation_stack" "queues" {
  name          = "queues-${var.stage}"
  template_body = templatefile("${path.module}/queues.yaml.tftpl", { teams = var.teams })
  parameters = {
    Stage = var.stage
  }
}
