"""Spring MVC's models, binding results and responses."""

from branchlight.solve.values.recipes.model import Holder, Library, recipe

_WEB = "org.springframework.web"
_MEDIA_TYPE = "org.springframework.http.MediaType"
_URI = f"{_WEB}.util.UriComponents"
_HOLDER = f"{_WEB}.context.request.RequestContextHolder"
# It takes any field's name, where one over a bean would throw for a property that the bean lacks.
_BINDING_RESULT = [recipe("org.springframework.validation.MapBindingResult(Map,String)")]

LIBRARY = Library(
    {
        "org.springframework.http.ResponseEntity": [
            recipe("org.springframework.http.ResponseEntity.ok(Object)"),
            recipe("org.springframework.http.ResponseEntity(Object,HttpStatus)"),
            recipe("org.springframework.http.ResponseEntity(Object,HttpStatusCode)"),
        ],
        _MEDIA_TYPE: [
            recipe(f"{_MEDIA_TYPE}.APPLICATION_JSON"),
            recipe(f"{_MEDIA_TYPE}.TEXT_PLAIN"),
            recipe(f"{_MEDIA_TYPE}.parseMediaType(String)"),
        ],
        f"{_URI}Builder": [recipe(f"{_URI}Builder.fromUriString(String)", "https://example.invalid/")],
        _URI: [recipe(f"{_URI}Builder.build()")],
        "org.springframework.ui.Model": [recipe("org.springframework.ui.ExtendedModelMap()")],
        "org.springframework.ui.ModelMap": [recipe("org.springframework.ui.ModelMap()")],
        "org.springframework.validation.BindingResult": _BINDING_RESULT,
        "org.springframework.validation.Errors": _BINDING_RESULT,
        f"{_WEB}.context.request.RequestAttributes": [
            recipe(f"{_WEB}.context.request.ServletRequestAttributes(HttpServletRequest)")
        ],
        f"{_WEB}.multipart.MultipartFile": [
            recipe("org.springframework.mock.web.MockMultipartFile(String,String,String,byte[])")
        ],
        f"{_WEB}.servlet.mvc.support.RedirectAttributes": [
            recipe(f"{_WEB}.servlet.mvc.support.RedirectAttributesModelMap()")
        ],
    },
    setters={"hasErrors": "reject", "hasFieldErrors": "rejectValue"},
    readings={
        "org.springframework.http.ResponseEntity": ["getStatusCode", "getBody"],
        "org.springframework.validation.Errors": ["getErrorCount", "getFieldError", "getGlobalError"],
        "org.springframework.validation.ObjectError": ["getField", "getCode"],
        f"{_WEB}.servlet.ModelAndView": ["getViewName", "getModel", "getStatus"],
    },
    holders=[
        Holder(
            recipe(f"{_HOLDER}.setRequestAttributes(RequestAttributes)"),
            recipe(f"{_HOLDER}.resetRequestAttributes()"),
        )
    ],
)
